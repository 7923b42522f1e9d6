#include "commands/census_report.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "frame/console.hpp"
#include "frame/json.hpp"

namespace vivace::cli {
namespace {

using detail::with_commas;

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
    std::string unsettled;
    for (const std::uint64_t number : census.unsettled_soups) {
        unsettled += (unsettled.empty() ? "" : ",") + std::to_string(number);
    }
    return JsonObject()
        .integer("soups", census.soups)
        .object("objects", counts)
        .text("seed", result.seed)
        .text("rule", result.rule.to_string())
        .integer("unsettled", census.unsettled)
        .raw("unsettled_soups", '[' + unsettled + ']')
        .object("names", names)
        .object("first_soups", first_soups)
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
            object.name, object.apgcode, is_rare ? seed + std::to_string(object.first_soup) : "");
    }
}

void print_census_text(const detail::SavedCensus& result) {
    const Census& census = result.census;
    const std::string seed = printable(result.seed);
    std::uint64_t total = 0;
    for (const Census::Object& object : census.objects) {
        total += object.count;
    }
    print_line(fmt::format("{} of {} with seed '{}' left {} object{}", soups_in_words(census.soups),
                           result.rule.to_string(), seed, with_commas(total),
                           total == 1 ? "" : "s"));
    if (total > 0) {
        print_line("");
        print_census_table(census, total, seed);
    }
    if (census.unsettled > 0) {
        std::string examples;
        for (const std::uint64_t number : census.unsettled_soups) {
            examples += fmt::format("{}{}{}", examples.empty() ? "" : ", ", seed, number);
        }
        print_line(fmt::format("\n{} did not settle: {}{}", soups_in_words(census.unsettled),
                               examples,
                               census.unsettled > census.unsettled_soups.size() ? ", ..." : ""));
    }
}

} // namespace

std::string soups_in_words(std::uint64_t soups) {
    return with_commas(soups) + (soups == 1 ? " soup" : " soups");
}

void print_census(const Arguments& arguments, const detail::SavedCensus& result) {
    if (arguments.has("--json")) {
        print_line(census_json(result));
    } else {
        print_census_text(result);
    }
}

} // namespace vivace::cli
