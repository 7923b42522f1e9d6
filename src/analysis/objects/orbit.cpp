#include "analysis/objects/orbit.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace vivace::detail {

std::optional<Orbit> find_orbit(const ShapeRule& shape_rule, const Shape& shape,
                                std::int64_t max_period, std::size_t max_cells,
                                std::int64_t widest) {
    const std::int64_t stride = shape_rule.background_period();
    Shape present = shape;
    // If a later phase recurs first, the shape has turned into something else (Brent's method).
    Shape milestone;
    for (std::int64_t period = stride; period <= max_period; period += stride) {
        present = shape_rule.advanced(std::move(present), stride);
        if (present.empty() || present.size() > max_cells) {
            break;
        }
        if (const std::optional<Point> shift = shift_between(shape, present)) {
            return Orbit{period, *shift};
        }
        if (!milestone.empty() && shift_between(milestone, present)) {
            break;
        }
        if (std::has_single_bit(static_cast<std::uint64_t>(period))) {
            if (box_of(present).longer_side() > widest) {
                break;
            }
            milestone = present;
        }
    }
    return std::nullopt;
}

Shape shape_at(const ShapeRule& shape_rule, const Shape& shape, const Orbit& orbit,
               std::int64_t generation) {
    const std::int64_t phase = ((generation % orbit.period) + orbit.period) % orbit.period;
    const std::int64_t laps = (generation - phase) / orbit.period;
    return shifted(shape_rule.advanced(shape, phase), {laps * orbit.shift.x, laps * orbit.shift.y});
}

Shape envelope_of(const ShapeRule& shape_rule, Shape shape, std::int64_t period) {
    Shape envelope = shape;
    Charge charge;
    for (std::int64_t generation = 0; generation + 1 < period; ++generation) {
        shape = shape_rule.next(shape, generation);
        unite_into(envelope, shape, charge);
    }
    return envelope;
}

Track track_of(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit) {
    Track track = Track::standing(box_of(shape));
    track.x.speed = static_cast<double>(orbit.shift.x) / static_cast<double>(orbit.period);
    track.y.speed = static_cast<double>(orbit.shift.y) / static_cast<double>(orbit.period);
    for (std::int64_t generation = 1; generation < orbit.period; ++generation) {
        shape = shape_rule.next(shape, generation - 1);
        const Track phase = Track::standing(box_of(shape));
        for (const auto member : {&Track::x, &Track::y}) {
            Track::Axis& axis = track.*member;
            const double travelled = axis.speed * static_cast<double>(generation);
            axis.low = std::min(axis.low, (phase.*member).low - travelled);
            axis.high = std::max(axis.high, (phase.*member).high - travelled);
        }
    }
    return track;
}

std::vector<Isometry> turns_for(const ShapeRule& shape_rule, const Shape& shape,
                                std::int64_t period, std::vector<Isometry> turns) {
    if (TwoStateRule::takes(shape_rule.rule())) {
        return turns;
    }
    Shape phase = shape;
    for (std::int64_t generation = 0; generation < period; ++generation) {
        Shape next = shape_rule.next(phase, generation);
        std::erase_if(turns, [&](Isometry turn) {
            return turn != Isometry() &&
                   shape_rule.next(turned(phase, turn), generation) != turned(next, turn);
        });
        phase = std::move(next);
    }
    return turns;
}

} // namespace vivace::detail
