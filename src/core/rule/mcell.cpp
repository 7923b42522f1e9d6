#include "core/rule/mcell.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

std::vector<int> mcell_numbers(std::string_view text, std::string_view separator, int low,
                               int high) {
    const std::vector<std::string_view> words = split_rule_line(text, separator);
    std::vector<int> numbers(words.size());
    std::ranges::transform(words, numbers.begin(), [&](std::string_view word) {
        const std::optional<std::int64_t> number = scan::to_int64(word);
        if (!number || *number < low || *number > high) {
            throw Error(fmt::format("{} should be a number from {} to {}", quoted_excerpt(word),
                                    low, high));
        }
        return static_cast<int>(*number);
    });
    return numbers;
}

/// Fields such as `RS4;5`, parted by commas. Those with one key are joined.
class McellFields {
public:
    McellFields(std::string_view text, std::initializer_list<std::string_view> keys) {
        for (std::string_view field : split_rule_line(text, ",")) {
            std::string key(scan::take_while(field, scan::letter));
            std::ranges::transform(key, key.begin(), [](char c) { return c & ~0x20; });
            if (std::ranges::count(keys, key) == 0) {
                throw Error(fmt::format("it has no field {}", quoted_excerpt(key)));
            }
            values_[key].append(field).push_back(';');
        }
    }

    std::vector<int> all(const std::string& key, int low = -endless, int high = endless) const {
        const auto found = values_.find(key);
        return mcell_numbers(found == values_.end() ? "" : found->second, ";", low, high);
    }

    std::vector<int> exactly(std::size_t count, const std::string& key, int low, int high) const {
        std::vector<int> numbers = all(key, low, high);
        if (numbers.size() != count) {
            throw Error(fmt::format("{} takes {} number{}, but has {}", key, count,
                                    count == 1 ? "" : "s", numbers.size()));
        }
        return numbers;
    }

    static constexpr int endless = 1'000'000;

private:
    std::map<std::string, std::string> values_;
};

std::string respell_weighted_life(std::string_view text) {
    const McellFields fields(
        text, {"NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"});
    constexpr int most = McellFields::endless;
    std::vector<int> weights; // By the bits of a table's index.
    weights.reserve(9);
    for (const char* const place : {"SE", "SS", "SW", "EE", "ME", "WW", "NE", "NN", "NW"}) {
        weights.push_back(fields.exactly(1, place, -most, most)[0]);
    }
    const std::vector<int> survivals = fields.all("RS");
    std::vector<int> births = fields.all("RB");
    std::erase(births, 0); // MCell passes over it.
    SpelledRule rule;
    if (!fields.all("HI").empty()) {
        rule.states = std::max(fields.exactly(1, "HI", 0, most_states)[0], 2);
    }
    for (unsigned index = 0; index < rule.table.size(); ++index) {
        int sum = 0;
        for (unsigned bit = 0; bit < weights.size(); ++bit) {
            sum += ((index >> bit) & 1U) != 0 ? weights[bit] : 0;
        }
        rule.table[index] = std::ranges::count((index & compass::centre) != 0 ? survivals : births,
                                               std::max(sum, 0)) != 0;
    }
    return write_spelled_rule(rule);
}

std::string respell_weighted_generations(std::string_view text) {
    const McellFields fields(text, {"C", "SW", "PW", "RS", "RB"});
    const int states = fields.exactly(1, "C", 2, most_states)[0];
    std::vector<int> by_state = fields.all("SW", 0, 15);
    by_state.resize(states);
    std::vector<int> by_place = fields.exactly(8, "PW", 0, 127);
    by_place.insert(by_place.begin() + 4, 0);
    const int highest = std::reduce(by_place.begin(), by_place.end()) * std::ranges::max(by_state);
    const auto sums = [&](const std::string& key) {
        std::string list;
        for (const int sum : fields.all(key)) {
            list += sum >= 0 && sum <= highest ? fmt::format(",{}", sum) : "";
        }
        return list.erase(0, 1);
    };
    const auto in_hex = [](const std::vector<int>& weights) {
        std::string digits;
        const int width = std::ranges::max(weights) < 8 ? 1 : 2;
        for (const int weight : weights) {
            digits += fmt::format("{:0{}X}", weight, width);
        }
        return digits;
    };
    if (states == 2 && std::ranges::count(fields.all("RB"), 0) != 0) {
        throw Error("with two states, MCell shows a birth on 0 otherwise than Golly; leave it out");
    }
    std::string rule =
        fmt::format("R1,C{},S{},B{},NW{},", states, sums("RS"), sums("RB"), in_hex(by_place));
    for (const int weight : by_state) {
        rule += "0123456789ABCDEF"[weight];
    }
    return rule;
}

/// Variables for each of `count` cells that count, and for each that does not.
std::string counting_variables(int states, bool odd_states_count, int count) {
    std::string sets[2];
    for (int state = 0; state < states; ++state) {
        sets[state == 1 || (odd_states_count && state % 2 == 1) ? 1 : 0] +=
            fmt::format(",{}", state);
    }
    std::string lines =
        fmt::format("var off0={{{}}}\nvar on0={{{}}}\n", sets[0].substr(1), sets[1].substr(1));
    for (int cell = 1; cell < count; ++cell) {
        lines += fmt::format("var off{0}={{off0}}\nvar on{0}={{on0}}\n", cell);
    }
    return lines;
}

} // namespace

std::optional<std::string> respell_weighted_rule(std::string_view text) {
    if (scan::take_prefix(text, "weightedgen,")) {
        return respell_weighted_generations(text);
    }
    return scan::begins(text, "nw") && scan::mentions(text, ",nn")
               ? std::optional(respell_weighted_life(text))
               : std::nullopt;
}

std::string respell_vote_rule(std::string_view text) {
    if (text.find_first_not_of("123456789,/ ") != scan::npos) {
        throw Error("a vote takes totals from 1 to 9, such as 46789");
    }
    std::string births;
    std::string survivals;
    for (char count = '0'; count <= '8'; ++count) {
        births.append(scan::has(text, count) ? 1 : 0, count);
        survivals.append(scan::has(text, static_cast<char>(count + 1)) ? 1 : 0, count);
    }
    return fmt::format("B{}/S{}", births, survivals);
}

std::string respell_rules_table(std::string_view text, int least_states) {
    constexpr int flags = 3;
    constexpr int counts = 10;
    std::vector<int> table = mcell_numbers(text, ",", 0, most_states - 1);
    if (table.size() <= flags || table[0] < 1 || table[0] > 2 || table[1] > 1 || table[2] > 1) {
        throw Error("a Rules table starts with 1 or 2, and then twice 0 or 1, before its states");
    }
    const int neighbours = table[0] == 2 ? 4 : 8;
    const bool counts_itself = table[1] == 1;
    const bool odd_states_count = table[2] == 1;
    table.erase(table.begin(), table.begin() + flags);
    table[0] = 0; // MCell keeps empty space empty.
    const int rows = (static_cast<int>(table.size()) + counts - 1) / counts;
    const int states =
        std::min(std::max({2, least_states, rows, std::ranges::max(table) + 1}), most_states);
    table.resize(static_cast<std::size_t>(states) * counts);

    std::string body = fmt::format("@TABLE\nn_states:{}\nneighborhood:{}\nsymmetries:permute\n{}",
                                   states, neighbours == 4 ? "vonNeumann" : "Moore",
                                   counting_variables(states, odd_states_count, neighbours));
    for (int state = 0; state < states; ++state) {
        const int own = counts_itself && (state == 1 || (odd_states_count && state % 2 == 1));
        for (int count = 0; count <= neighbours; ++count) {
            if (const int next = table[(state * counts) + count + own]; next != state) {
                body += std::to_string(state);
                for (int cell = 0; cell < neighbours; ++cell) {
                    body += fmt::format(",{}{}", cell < count ? "on" : "off", cell);
                }
                body += fmt::format(",{}\n", next);
            }
        }
    }
    // Rules that differ must differ in name, on every machine.
    const std::uint32_t digest =
        std::accumulate(body.begin(), body.end(), std::uint32_t{0}, [](std::uint32_t sum, char c) {
            return (sum * 65599) + static_cast<unsigned char>(c);
        });
    return fmt::format("@RULE MCell_{:08x}\nMCell's Rules table {}\n{}", digest, text, body);
}

} // namespace vivace::detail
