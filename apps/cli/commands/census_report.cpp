/// What `census` prints.

#include <algorithm>

#include <fmt/core.h>

#include "analysis/soup/symmetry.hpp"
#include "commands/census.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"

namespace vivace::cli {
namespace {

using detail::with_commas;

std::string json_numbers(const std::vector<std::uint64_t>& numbers) {
    std::vector<std::string> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), [](auto each) { return std::to_string(each); });
    return json_list(items);
}

/// The seeds of those soups.
std::string seed_list(const std::string& seed, const std::vector<std::uint64_t>& numbers) {
    std::string list;
    for (const std::uint64_t number : numbers) {
        list += fmt::format("{}{}{}", list.empty() ? "" : ", ", seed, number);
    }
    return list;
}

std::string census_json(const detail::SavedCensus& result) {
    const Census& census = result.census;
    JsonObject counts;
    JsonObject names;
    JsonObject first_soups;
    JsonObject kinds;
    JsonObject periods;
    JsonObject speeds;
    for (const Census::Object& object : census.objects) {
        counts.integer(object.apgcode, object.count);
        first_soups.integer(object.apgcode, object.first_soup);
        if (!object.name.empty()) {
            names.text(object.apgcode, object.name);
        }
        kinds.text(object.apgcode, to_string(object.kind));
        periods.integer(object.apgcode, object.period);
        if (!object.speed.empty()) {
            speeds.text(object.apgcode, object.speed);
        }
    }
    JsonObject samples;
    for (const auto& [code, numbers] : census.samples) {
        samples.raw(code, json_numbers(numbers));
    }
    std::vector<std::string> longest;
    longest.reserve(census.longest.size());
    for (const auto& [soup, settles_at] : census.longest) {
        longest.push_back(
            JsonObject().integer("soup", soup).integer("settles_at", settles_at).to_string());
    }
    JsonObject growth;
    for (const auto& [label, count] : census.growth) {
        growth.integer(label, count);
    }
    const CensusOptions& options = result.options;
    return JsonObject()
        .integer("soups", census.soups)
        .object("objects", counts)
        .text("seed", options.seed)
        .text("rule", options.rule.to_string())
        .integer("unsettled", census.unsettled)
        .raw("unsettled_soups", json_numbers(census.unsettled_soups))
        .object("names", names)
        .object("first_soups", first_soups)
        .object("samples", samples)
        .raw("longest", json_list(longest))
        .object("growth", growth)
        .integer("first", options.first)
        .integer("width", options.width)
        .integer("height", options.height)
        .raw("density", fmt::format("{}", options.density))
        .text("symmetry", detail::SoupSymmetry{options.symmetry, options.inflations}.name())
        .object("kinds", kinds)
        .object("periods", periods)
        .object("speeds", speeds)
        .boolean("explosive", census.is_explosive())
        .to_string();
}

/// `still life`, `p2 oscillator`, `p4 c/4 diagonal spaceship`.
std::string kind_in_words(const Census::Object& object) {
    return fmt::format("{}{}{}", object.period > 1 ? fmt::format("p{} ", object.period) : "",
                       object.speed.empty() ? "" : object.speed + ' ', to_string(object.kind));
}

using Table = std::vector<std::vector<std::string>>;

/// After a blank line. The first `numbers` columns are flush right. In column `ragged`, a long text
/// pushes aside only the rest of its own row.
void print_table(const Table& rows, std::size_t numbers, std::size_t ragged = SIZE_MAX) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(row[i].size(), i == ragged ? 24 : SIZE_MAX));
        }
    }
    print_line("");
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line +=
                fmt::format(fmt::runtime(i < numbers ? "{:>{}}  " : "{:{}}  "), row[i], widths[i]);
        }
        print_line(line.erase(line.find_last_not_of(' ') + 1));
    }
}

void print_objects(const Census& census, std::uint64_t total, const std::string& seed) {
    constexpr std::uint64_t soups_per_rare_object = 1000;
    Table rows{{"count", fmt::format("{:>{}}", "frequency", with_commas(total).size() + 5), "name",
                "kind", "apgcode", "soup"}};
    for (const Census::Object& object : census.objects) {
        const double share = static_cast<double>(object.count) / static_cast<double>(total);
        const bool is_rare =
            object.count <= std::max<std::uint64_t>(census.soups / soups_per_rare_object, 3);
        rows.push_back(
            {with_commas(object.count),
             share >= 0.001 ? fmt::format("{:.2f}%", 100 * share)
                            : "1 in " + with_commas((total + (object.count / 2)) / object.count),
             object.name, kind_in_words(object), object.apgcode,
             is_rare || census.most_samples > 1 ? seed_list(seed, census.samples.at(object.apgcode))
                                                : ""});
    }
    print_table(rows, 2, 4);
}

/// Such as ` (32x32, symmetry D8_1)`, with whatever is not the default.
std::string unusual_settings(const CensusOptions& options) {
    const CensusOptions usual;
    const std::string symmetry = detail::SoupSymmetry{options.symmetry, options.inflations}.name();
    std::string text;
    const auto add = [&](bool differs, const std::string& setting) {
        text += differs ? (text.empty() ? " (" : ", ") + setting : "";
    };
    add(options.width != usual.width || options.height != usual.height,
        fmt::format("{}x{}", options.width, options.height));
    add(options.density != usual.density, fmt::format("density {}", options.density));
    add(symmetry != "C1", "symmetry " + symmetry);
    add(options.first != usual.first, "from soup " + with_commas(options.first));
    return text.empty() ? text : text + ')';
}

void print_longest(const Census& census, const std::string& seed) {
    print_line("\nsettles at  soup");
    for (const auto& [soup, settles_at] : census.longest) {
        print_line(fmt::format("{:>10}  {}{}", with_commas(settles_at), seed, soup));
    }
}

void print_growth(const Census& census, const std::string& seed) {
    std::vector<std::pair<std::string, std::uint64_t>> rows(census.growth.begin(),
                                                            census.growth.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
    Table table{{"count", "growth", "soup"}};
    for (const auto& [label, count] : rows) {
        table.push_back({with_commas(count), label, seed_list(seed, census.samples.at(label))});
    }
    print_table(table, 1);
}

void print_census_text(const detail::SavedCensus& result) {
    const Census& census = result.census;
    const std::string seed = printable(result.options.seed);
    std::uint64_t total = 0;
    for (const Census::Object& object : census.objects) {
        total += object.count;
    }
    print_line(fmt::format("{} of {} with seed '{}'{} left {}", counted(census.soups, "soup"),
                           result.options.rule.to_string(), seed, unusual_settings(result.options),
                           counted(total, "object")));
    if (census.is_explosive()) {
        print_line("The rule is explosive: the chaos of many soups spreads without end.");
    }
    if (total > 0) {
        print_objects(census, total, seed);
    }
    if (!census.longest.empty()) {
        print_longest(census, seed);
    }
    if (!census.growth.empty()) {
        print_growth(census, seed);
    }
    if (census.unsettled > 0) {
        print_line(fmt::format("\n{} did not settle: {}{}", counted(census.unsettled, "soup"),
                               seed_list(seed, census.unsettled_soups),
                               census.unsettled > census.unsettled_soups.size() ? ", ..." : ""));
    }
}

} // namespace

void print_census(const Arguments& arguments, const detail::SavedCensus& result) {
    if (arguments.has("--json")) {
        print_line(census_json(result));
    } else {
        print_census_text(result);
    }
}

} // namespace vivace::cli
