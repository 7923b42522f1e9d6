/// Evidence that a pattern grows steadily, as guns and puffers do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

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
