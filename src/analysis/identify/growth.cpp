#include "analysis/identify/growth.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// Changes this close together count as the work of one part.
constexpr std::int64_t part_reach = 24;
/// A shorter trend is likely to be chance.
constexpr std::int64_t shortest_length = 16;

/// The cells in which `after` differs from `before` with its spaceships flown on.
Shape unexplained_changes(Catalogue& catalogue, const Shape& before, const Shape& after,
                          std::int64_t period) {
    Shape expected;
    const ShapeRule& shape_rule = catalogue.shape_rule();
    for (Shape& cluster : clusters(before, shape_rule.reach())) {
        check_limits();
        const Specimen* const ship = catalogue.spaceship(anchored(cluster));
        if (ship != nullptr) {
            Shape flown = shape_at(shape_rule, cluster, ship->orbit, period);
            if (intersected(after, flown) == flown) {
                cluster = std::move(flown);
            }
        }
        expected.insert(expected.end(), cluster.begin(), cluster.end());
    }
    put_in_order(expected);
    return differences(expected, after);
}

Shape cells_within(const Shape& shape, const Box& box, Point shift) {
    Shape inside;
    std::ranges::copy_if(shifted(shape, {-shift.x, -shift.y}), std::back_inserter(inside),
                         [&](Point cell) { return box.contains(cell); });
    return inside;
}

/// Where a stream's ships swell and shrink in step, the population swings ever wider. Then each
/// phase has a steady rise of its own, and this gives that of the last generation.
std::optional<Trend> find_swinging_trend(std::span<const std::int64_t> populations) {
    const std::int64_t last = std::ssize(populations) - 1;
    for (std::int64_t period = shortest_length; 4 * period <= last; ++period) {
        const auto rise = [&](std::int64_t ago) {
            return populations[last - ago] - populations[last - ago - period];
        };
        std::int64_t ago = 0;
        while (ago < 2 * period && rise(ago) > 0 && rise(ago) == rise(ago + period)) {
            ++ago;
        }
        if (ago == 2 * period) {
            return Trend{period, rise(0), 4 * period};
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Trend> find_trend(std::span<const std::int64_t> populations) {
    const std::int64_t count = std::ssize(populations) - 1;
    const auto change = [&](std::int64_t ago) {
        return populations[count - ago] - populations[count - ago - 1];
    };
    // The Z algorithm: `agreement[p]` is how far back the changes equal those p generations before.
    std::vector<std::int64_t> agreement((count / 3) + 1);
    std::optional<Trend> best;
    std::int64_t farthest = 0; // The period whose agreement reaches back the farthest.
    for (std::int64_t period = 1; period < std::ssize(agreement); ++period) {
        const std::int64_t known_until = farthest + agreement[farthest];
        std::int64_t& agreed = agreement[period];
        if (period < known_until) {
            agreed = std::min(known_until - period, agreement[period - farthest]);
        }
        while (period + agreed < count && change(agreed) == change(period + agreed)) {
            ++agreed;
        }
        const std::int64_t length = period + agreed;
        if (length > known_until) {
            farthest = period;
        }
        if (length >= std::max(3 * period, shortest_length) && (!best || length > best->length)) {
            best = Trend{period, populations[count] - populations[count - period], length};
        }
    }
    return best ? best : find_swinging_trend(populations);
}

double slope_of(std::span<const std::int64_t> populations, std::int64_t baseline) {
    const auto sum = [&](std::span<const std::int64_t> part) {
        const std::int64_t all = std::accumulate(part.begin(), part.end(), std::int64_t{1});
        return static_cast<double>(all - (baseline * std::ssize(part)));
    };
    return std::log2(sum(populations) / sum(populations.first(populations.size() / 4))) / 2;
}

std::string slope_label(double slope) {
    return slope < 1.65                    ? "zz_REPLICATOR"
           : slope < least_explosive_slope ? "zz_LINEAR"
           : slope < 2.9                   ? "zz_EXPLOSIVE"
                                           : "zz_QUADRATIC";
}

std::optional<RecurringPart>
find_recurring_part(Catalogue& catalogue, std::span<const Shape, 4> states, std::int64_t period) {
    std::array<std::vector<Shape>, 3> changes;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        changes[i] =
            clusters(unexplained_changes(catalogue, states[i], states[i + 1], period), part_reach);
    }
    std::ranges::stable_sort(changes[0], std::greater(), &Shape::size);
    std::uint64_t steps = 0;
    for (const Shape& first : changes[0]) {
        for (const Shape& second : changes[1]) {
            check_limits_at(++steps);
            const std::optional<Point> shift = shift_between(first, second);
            if (!shift || std::max(std::abs(shift->x), std::abs(shift->y)) > period ||
                std::ranges::find(changes[2], shifted(second, *shift)) == changes[2].end()) {
                continue;
            }
            check_limits();
            const Box box = box_of(second);
            if (cells_within(states[2], box, {}) == cells_within(states[3], box, *shift)) {
                return RecurringPart{box, *shift};
            }
        }
    }
    return std::nullopt;
}

} // namespace vivace::detail
