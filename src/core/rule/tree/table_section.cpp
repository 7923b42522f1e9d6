/// A rule file's @TABLE: three settings, and then variables and transitions.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/rule/notation.hpp"
#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/system/memory.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

class TableReader {
public:
    explicit TableReader(SectionLines lines) : lines_(lines) {}

    TableRule read() && {
        read_settings();
        for (int state = 0; state < table_.states; ++state) {
            table_.variables.push_back({{static_cast<std::uint8_t>(state)}, StateSet().set(state)});
        }
        for (std::uint64_t count = 1; const auto line = lines_.next(); check_limits_at(++count)) {
            if (scan::is(scan::first_word(*line), "var")) {
                read_variable(split_rule_line(*line, "={,}"));
            } else if (key_of(*line).empty()) {
                read_transition(split_rule_line(*line, ","));
            }
            charge_.cover(bytes_, "its table");
        }
        return std::move(table_);
    }

private:
    /// Empty unless the line is a setting. A transition may have any text after it.
    static std::string_view key_of(std::string_view line) {
        const std::string_view key =
            scan::take_while(line, [](char c) { return scan::letter(c) || c == '_'; });
        return scan::trim_left(line).starts_with(':') ? key : std::string_view();
    }

    /// As in Golly, they may be repeated anywhere, and the last of each holds for the whole table.
    void read_settings() {
        const SectionLines start = lines_;
        std::optional<SectionLines> first_other;
        SectionLines at_symmetries = lines_;
        std::string_view symmetries;
        while (const auto line = lines_.next()) {
            const std::string_view key = key_of(*line);
            const std::string_view value = scan::first_word(line->substr(line->find(':') + 1));
            if (key.empty()) {
                first_other = first_other.value_or(lines_);
            } else if (scan::is(key, "n_states")) {
                table_.states = lines_.number(value, 2, most_states, "n_states");
            } else if (scan::is(key, "neighborhood")) {
                const std::vector<CellOffset> before = table_.inputs;
                read_neighbourhood(value);
                if (first_other && !before.empty() && before != table_.inputs) {
                    lines_.fail("the neighborhood changes in the middle of the table; keep one");
                }
            } else if (scan::is(key, "symmetries")) {
                symmetries = value;
                at_symmetries = lines_;
            } else {
                lines_.fail(fmt::format("{} is not n_states, neighborhood or symmetries",
                                        quoted_excerpt(key)));
            }
        }
        if (table_.states == 0 || table_.inputs.empty() || symmetries.empty()) {
            first_other.value_or(lines_).fail(
                fmt::format("the table needs a line '{}:' above this one",
                            table_.states == 0      ? "n_states"
                            : table_.inputs.empty() ? "neighborhood"
                                                    : "symmetries"));
        }
        lines_ = at_symmetries;
        read_symmetries(scan::lower_case(symmetries));
        lines_ = start;
    }

    void read_neighbourhood(std::string_view name) {
        symmetry_names_ = {"none", "permute"};
        const auto allow = [&](std::initializer_list<std::string_view> names) {
            symmetry_names_.insert(symmetry_names_.end(), names);
        };
        if (const bool is_moore = scan::is(name, "moore");
            is_moore || scan::is(name, "vonneumann")) {
            table_.inputs = clockwise_inputs(is_moore ? compass::moore : compass::von_neumann);
            allow({"reflect_horizontal", "rotate4", "rotate4reflect"});
            if (is_moore) {
                allow({"rotate8", "rotate8reflect"});
            }
        } else if (scan::is(name, "hexagonal")) {
            table_.inputs = clockwise_inputs(compass::hexagonal);
            allow({"rotate2", "rotate3", "rotate6", "rotate6reflect"});
        } else if (scan::is(name, "onedimensional")) {
            table_.inputs = {{0, 0}, {-1, 0}, {1, 0}};
            allow({"reflect"});
        } else {
            lines_.fail(fmt::format("the neighborhood {} is not vonNeumann, Moore, hexagonal or "
                                    "oneDimensional; Golly's RuleTableToTree converts the others",
                                    quoted_excerpt(name)));
        }
    }

    void read_symmetries(std::string_view name) {
        if (std::ranges::count(symmetry_names_, name) == 0) {
            lines_.fail(fmt::format("in this neighborhood the symmetries are {}, not {}",
                                    list_in_words(symmetry_names_), quoted_excerpt(name)));
        }
        table_.any_order = name == "permute";
        const int count = static_cast<int>(table_.inputs.size()) - 1;
        const int turns = name.starts_with("rotate") ? name[6] - '0' : 1;
        const int mirror_axis = name == "reflect" ? 1 : count;
        for (int image = 0; image < (scan::mentions(name, "reflect") ? 2 : 1) * turns; ++image) {
            std::vector<int>& order = table_.images.emplace_back(count + 1);
            for (int place = 0; place < count; ++place) {
                const int mirrored = image < turns ? place : mirror_axis - place;
                order[1 + place] = 1 + ((mirrored + (image * count / turns)) % count);
            }
        }
    }

    std::uint32_t look_up(std::string_view word) const {
        if (const auto found = names_.find(word); found != names_.end()) {
            return found->second;
        }
        if (!scan::digit(word[0]) && !scan::whole_number(word)) {
            lines_.fail(fmt::format("{} is not a state or a variable; define it above with var",
                                    quoted_excerpt(word)));
        }
        return lines_.number(word, 0, table_.states - 1, "a state");
    }

    void read_variable(const std::vector<std::string_view>& words) {
        if (words.size() < 3) {
            lines_.fail("a variable needs a name and values; write it like var a={0,1,2}");
        }
        TableRule::Variable variable;
        for (std::size_t i = 2; i < words.size(); ++i) {
            for (const std::uint8_t value : table_.variables[look_up(words[i])].values) {
                if (!variable.set[value]) {
                    variable.set.set(value);
                    variable.values.push_back(value);
                }
            }
        }
        bytes_ += sizeof variable + variable.values.capacity() + sizeof *names_.begin();
        names_[words[1]] = table_.variables.size();
        table_.variables.push_back(std::move(variable));
    }

    void read_transition(std::vector<std::string_view> words) {
        const std::size_t size = table_.inputs.size() + 1;
        if (std::string_view digits = words.empty() ? "" : words[0].substr(0, size);
            table_.states <= 10 && scan::all_digits(digits) &&
            (words.size() == 1 || digits.size() == size)) {
            for (words.clear(); !digits.empty();) {
                words.push_back(scan::take(digits, 1));
            }
        }
        if (words.size() < size) {
            lines_.fail(fmt::format("a transition takes the cell, {} neighbours and the new state, "
                                    "but this has {} entries",
                                    size - 2, words.size()));
        }
        words.resize(size);
        TableRule::Line& line = table_.lines.emplace_back();
        line.entries.resize(size);
        std::ranges::transform(words, line.entries.begin(),
                               [&](std::string_view word) { return look_up(word); });
        const auto has_choice = [&](std::string_view word) {
            return table_.variables[look_up(word)].values.size() > 1;
        };
        if (has_choice(words.back()) && std::ranges::count(words, words.back()) == 1) {
            lines_.fail(
                fmt::format("the new state {} has several values; use it among the inputs too",
                            quoted_excerpt(words.back())));
        }
        // As in Golly, the name that is first in ASCII varies fastest.
        std::ranges::sort(words, std::ranges::greater());
        for (std::size_t i = 1; i < size; ++i) {
            if (words[i] == words[i - 1] && (i == 1 || words[i] != words[i - 2]) &&
                has_choice(words[i])) {
                line.bound.push_back(look_up(words[i]));
            }
        }
        bytes_ += sizeof line + ((size + line.bound.capacity()) * sizeof(std::uint32_t));
    }

    SectionLines lines_;
    TableRule table_;
    Charge charge_;
    std::uint64_t bytes_ = 0;
    std::vector<std::string_view> symmetry_names_;
    std::map<std::string_view, std::uint32_t> names_;
};

} // namespace

TableRule read_table_section(SectionLines lines) {
    return TableReader(lines).read();
}

} // namespace vivace::detail
