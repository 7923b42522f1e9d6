/// Evidence that a pattern grows: steadily, as guns and puffers do, or at what pace.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "analysis/objects/catalogue.hpp"

namespace vivace::detail {

/// Over the last `length` generations, the population has risen by `rise` in every `period`.
struct Trend {
    std::int64_t period = 0;
    std::int64_t rise = 0;
    std::int64_t length = 0;
};

/// The trend that reaches back the farthest, among those that have held for three periods.
std::optional<Trend> find_trend(std::span<const std::int64_t> populations);

/// Catagolue's measure of growth: the log-log slope of the summed population, less `baseline`. It
/// is 1 for ash, 2 for a gun, and 3 for what fills the plane. It is taken over two whole octaves,
/// which evens out the swings of a replicator.
double slope_of(std::span<const std::int64_t> populations, std::int64_t baseline);
constexpr double least_explosive_slope = 2.1;
/// From `zz_REPLICATOR` to `zz_QUADRATIC`.
std::string slope_label(double slope);

/// Where a part is, and how far it moves in a period.
struct RecurringPart {
    Box box{};
    Point shift{};
};

/// Takes four states, `period` apart. Sets aside what merely stands or flies on, and looks among
/// the rest for a part that recurs, cell for cell. Its box is that of the third state.
std::optional<RecurringPart>
find_recurring_part(Catalogue& catalogue, std::span<const Shape, 4> states, std::int64_t period);

} // namespace vivace::detail
