#include <algorithm>

#include <fmt/core.h>

#include <vivace/census.hpp>
#include <vivace/error.hpp>

#include "analysis/census/haul.hpp"
#include "analysis/census/tally.hpp"
#include "analysis/objects/names.hpp"
#include "analysis/soup/hashes.hpp"
#include "analysis/soup/symmetry.hpp"
#include "core/rule/two_state.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/apgcode/apgcode.hpp"

namespace vivace::detail {
namespace {

/// `b3s23`, `b2-as12`, `g4b2s345`. A MAP rule has no such name, and its capitals count.
std::string catagolue_rule(const Rule& rule) {
    std::string name = rule.to_string();
    if (name.starts_with("MAP")) {
        return name;
    }
    name = scan::lower_case(name);
    if (TwoStateRule::takes(rule)) {
        std::erase(name, '/');
        return name;
    }
    // Survivals, births, and the number of states, perhaps with a letter for the neighbourhood.
    std::string_view rest = name;
    const auto take_part = [&] {
        const std::string_view part = scan::take(rest, rest.find('/'));
        scan::take(rest, 1);
        return part;
    };
    const std::string_view survivals = take_part();
    const std::string_view births = take_part();
    scan::take_while(rest, scan::digit);
    return fmt::format("g{}b{}s{}{}", rule.states(), births, survivals, rest);
}

/// Other soups than Catagolue's must not pass for them.
std::string catagolue_symmetry(const CensusOptions& options) {
    const SoupSymmetry symmetry{options.symmetry, options.inflations};
    if (symmetry.is_catagolues() && options.width == catagolue_side &&
        options.height == catagolue_side && options.density == CensusOptions().density) {
        return symmetry.name();
    }
    return fmt::format("Vivace_{}_{}x{}_{}_Test", symmetry.name(), options.width, options.height,
                       options.density);
}

/// Catagolue spells out fewer objects than we do, and gives the rest an `ov_` label.
std::string catagolue_code(const ShapeRule& shape_rule, const std::string& code) {
    constexpr ApgcodeBounds bounds{.area = 40'000, .length = 1280};
    // No code as short as this spans so large an area.
    constexpr std::size_t surely_small = 32;
    if (!has_apgcode_prefix(code) || code.size() <= surely_small) {
        return code;
    }
    const Shape spelled = list_cells(decode_apgcode(code, shape_rule.rule())).value();
    if (bounds.allow(spelled, std::string_view(code).substr(code.find('_') + 1))) {
        return code;
    }
    const auto [shape, orbit] = object_of(shape_rule, code);
    return apgcode_of(shape_rule, shape, orbit, {}, bounds);
}

void check_haul_seed(std::string_view seed) {
    if (scan::has(seed, ' ') || printable(seed) != seed) {
        throw Error(fmt::format("a haul cannot hold the seed {}; give the `seed` option a text "
                                "without blanks or control characters",
                                quoted_excerpt(seed)));
    }
}

} // namespace

std::unique_ptr<Sink> open_haul(const std::filesystem::path& file, std::string_view seed) {
    check_haul_seed(seed);
    return open_file_sink(file);
}

} // namespace vivace::detail

namespace vivace {

std::string haul(const Census& census, const CensusOptions& options) {
    detail::check_haul_seed(options.seed);
    const detail::ShapeRule shape_rule(options.rule);
    Census all = detail::empty_census(std::min(census.most_samples, detail::haul_samples), 0);
    for (const detail::Heading heading : detail::all_headings) {
        for (const auto& [code, finding] : detail::CensusAccess::findings(census, heading)) {
            detail::CensusAccess::add(all, detail::Heading::haul,
                                      detail::catagolue_code(shape_rule, code), finding);
        }
    }
    const auto findings = detail::CensusAccess::findings(all, detail::Heading::haul);
    std::vector<std::pair<std::string, detail::Finding>> rows(findings.rbegin(), findings.rend());
    std::ranges::stable_sort(rows, std::greater(),
                             [](const auto& row) { return row.second.count; });

    std::uint64_t total = 0;
    std::string counts;
    std::string samples;
    for (const auto& [code, finding] : rows) {
        total += finding.count;
        counts += fmt::format("{} {}\n", code, finding.count);
        samples += code;
        for (const std::uint64_t number : finding.soups) {
            samples += fmt::format(" {}", number);
        }
        samples += '\n';
    }
    return fmt::format("testing\n@VERSION vivace-{}\n@MD5 {}\n@ROOT {}\n@RULE {}\n@SYMMETRY {}\n"
                       "@NUM_SOUPS {}\n@NUM_OBJECTS {}\n\n@CENSUS TABLE\n{}\n@SAMPLE_SOUPIDS\n{}",
                       VIVACE_VERSION, detail::md5(options.seed), options.seed,
                       detail::catagolue_rule(options.rule), detail::catagolue_symmetry(options),
                       census.soups, total, counts, samples);
}

} // namespace vivace
