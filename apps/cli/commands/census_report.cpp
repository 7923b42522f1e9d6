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
    for (const Census::Object& object : census.objects) {
        counts.integer(object.apgcode, object.count);
        first_soups.integer(object.apgcode, object.first_soup);
        if (!object.name.empty()) {
            names.text(object.apgcode, object.name);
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
        .to_string();
}

void print_census_table(const Census& census, std::uint64_t total, const std::string& seed) {
    constexpr std::uint64_t soups_per_rare_object = 1000;
    constexpr std::size_t widest_aligned_code = 24;

    const std::size_t count_width =
        std::max<std::size_t>(with_commas(census.objects.front().count).size(), 5);
    std::size_t name_width = 4;
    std::size_t code_width = 7;
    for (const Census::Object& object : census.objects) {
        name_width = std::max(name_width, object.name.size());
        code_width = std::max(code_width, std::min(object.apgcode.size(), widest_aligned_code));
    }
    const std::size_t share_width = std::max<std::size_t>(with_commas(total).size() + 5, 9);
    const auto print_row = [&](std::string_view count, std::string_view share,
                               std::string_view name, std::string_view code,
                               std::string_view soup) {
        std::string line =
            fmt::format("{:>{}}  {:>{}}  {:{}}  {:{}}  {}", count, count_width, share, share_width,
                        name, name_width, code, code_width, soup);
        print_line(line.erase(line.find_last_not_of(' ') + 1));
    };

    print_row("count", "frequency", "name", "apgcode", "soup");
    for (const Census::Object& object : census.objects) {
        const double share = static_cast<double>(object.count) / static_cast<double>(total);
        const bool is_rare =
            object.count <= std::max<std::uint64_t>(census.soups / soups_per_rare_object, 3);
        print_row(
            with_commas(object.count),
            share >= 0.001 ? fmt::format("{:.2f}%", 100 * share)
                           : "1 in " + with_commas((total + (object.count / 2)) / object.count),
            object.name, object.apgcode,
            is_rare || census.most_samples > 1 ? seed_list(seed, census.samples.at(object.apgcode))
                                               : "");
    }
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
    const std::size_t count_width =
        std::max<std::size_t>(with_commas(rows.front().second).size(), 5);
    std::size_t width = 0;
    for (const auto& [label, count] : rows) {
        width = std::max(width, label.size());
    }
    print_line(fmt::format("\n{:>{}}  {:{}}  soup", "count", count_width, "growth", width));
    for (const auto& [label, count] : rows) {
        print_line(fmt::format("{:>{}}  {:{}}  {}", with_commas(count), count_width, label, width,
                               seed_list(seed, census.samples.at(label))));
    }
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
    if (total > 0) {
        print_line("");
        print_census_table(census, total, seed);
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
