#include "engine/recurrence/track.hpp"

#include <algorithm>
#include <limits>

namespace vivace::detail {
namespace {

/// Covers the rounding of doubles.
constexpr double track_slack = 1.0 / 256;

/// Baseline x86-64 has no instruction for `std::floor`.
std::int64_t round_down(double value) {
    const auto whole = static_cast<std::int64_t>(value);
    return whole - (value < static_cast<double>(whole) ? 1 : 0);
}

} // namespace

Track Track::standing(const Box& box) {
    return {{static_cast<double>(box.left), static_cast<double>(box.right - 1)},
            {static_cast<double>(box.top), static_cast<double>(box.bottom - 1)}};
}

Track Track::placed(Point offset, std::int64_t generation) const {
    const auto place = [&](const Axis& axis, std::int64_t distance) {
        const double by =
            static_cast<double>(distance) - (axis.speed * static_cast<double>(generation));
        return Axis{axis.low + by, axis.high + by, axis.speed};
    };
    return {place(x, offset.x), place(y, offset.y)};
}

Box Track::swept(std::int64_t first, std::int64_t last) const {
    const auto low = [&](const Axis& axis) {
        const auto when = static_cast<double>(axis.speed > 0 ? first : last);
        return -round_down(track_slack - axis.low - (axis.speed * when));
    };
    const auto high = [&](const Axis& axis) {
        const auto when = static_cast<double>(axis.speed > 0 ? last : first);
        return round_down(track_slack + axis.high + (axis.speed * when));
    };
    return {low(x), low(y), high(x) + 1, high(y) + 1};
}

bool Track::meets(const Track& other, std::int64_t reach, std::int64_t generation) const {
    const double margin = static_cast<double>(reach) + track_slack;
    auto from = static_cast<double>(generation);
    double until = std::numeric_limits<double>::max();
    // Narrows those to the times at which they overlap on one axis.
    const auto overlap = [&](const Axis& own, const Axis& their) {
        const double least = their.low - own.high - margin;
        const double most = their.high - own.low + margin;
        const double speed = own.speed - their.speed;
        if (speed == 0) {
            return least <= 0 && most >= 0;
        }
        from = std::max(from, std::min(least / speed, most / speed));
        until = std::min(until, std::max(least / speed, most / speed));
        return from <= until;
    };
    return overlap(x, other.x) && overlap(y, other.y);
}

} // namespace vivace::detail
