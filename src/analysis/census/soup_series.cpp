#include "analysis/census/soup_series.hpp"

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/soup/soup_source.hpp"

namespace vivace::detail {
namespace {

SoupOptions options_of_soup(const CensusOptions& options, std::uint64_t number) {
    return {.seed = options.seed + std::to_string(number),
            .density = options.density,
            .symmetry = options.symmetry,
            .inflations = options.inflations};
}

} // namespace

void SoupSeries::check(const CensusOptions& options) {
    constexpr std::int64_t most_area = 1 << 20;
    check_soup(options.width, options.height, options_of_soup(options, 0));
    if (std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > most_area ||
        SoupSeries(options).area() > most_area) {
        throw Error(fmt::format(
            "the `width` and `height` options: a census takes soups from 1x1 to the area of "
            "1024x1024, symmetric copies included, but not {}x{}{}",
            options.width, options.height,
            area_factor({options.symmetry, options.inflations}) > 1 ? " under this symmetry" : ""));
    }
}

std::int64_t SoupSeries::area() const {
    return options_.width * options_.height * area_factor({options_.symmetry, options_.inflations});
}

Shape SoupSeries::cells(std::uint64_t number) const {
    return list_soup(options_.width, options_.height, options_of_soup(options_, number));
}

} // namespace vivace::detail
