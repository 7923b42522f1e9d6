#include "analysis/objects/orbit.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "format/apgcode/apgcode.hpp"

namespace vivace::detail {
namespace {

/// `s4` for a block, `p2` for a blinker, `q4` for a glider.
std::string apgcode_class(const Integer& population, const Integer& period, bool moves) {
    if (moves) {
        return 'q' + period.to_string();
    }
    return period == 1 ? 's' + population.to_string() : 'p' + period.to_string();
}

/// As Catagolue spells states: a code for each of their bits, joined by `_`.
std::string encode_states(const Rule& rule, const Shape& shape, Orientation orientation) {
    const Box box = box_of(shape);
    if (rule.states() == 2) {
        return encode_apgcode_body(shape, box, orientation);
    }
    std::vector<Shape> planes;
    for (const ShapeCell& cell : shape) {
        const auto bits = static_cast<unsigned>(apgcode_value(rule, cell.state));
        planes.resize(std::max<std::size_t>(planes.size(), std::bit_width(bits)));
        for (unsigned rest = bits; rest != 0; rest &= rest - 1) {
            planes[std::countr_zero(rest)].push_back(cell);
        }
    }
    std::string code;
    for (const Shape& plane : planes) {
        code += (code.empty() ? "" : "_") + encode_apgcode_body(plane, box, orientation);
    }
    return code;
}

} // namespace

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
    for (std::int64_t generation = 0; generation + 1 < period; ++generation) {
        shape = shape_rule.next(shape, generation);
        envelope = united(envelope, shape);
        shape_rule.check_room(envelope.size());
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

std::vector<Orientation> orientations_for(const ShapeRule& shape_rule, const Shape& shape,
                                          std::int64_t period) {
    if (shape_rule.rule().is_life_like()) {
        return shape_rule.symmetries();
    }
    std::vector<Orientation> orientations(all_orientations.begin(), all_orientations.end());
    Shape phase = shape;
    for (std::int64_t generation = 0; generation < period; ++generation) {
        Shape next = shape_rule.next(phase, generation);
        std::erase_if(orientations, [&](Orientation turn) {
            return shape_rule.next(oriented(phase, turn), generation) != oriented(next, turn);
        });
        phase = std::move(next);
    }
    return orientations;
}

std::string apgcode_of(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit) {
    constexpr std::int64_t widest = 1 << 14;
    constexpr std::int64_t most_work = 1 << 23;

    const std::int64_t population = std::ssize(shape);
    std::vector<Orientation> orientations;
    std::string best;
    for (std::int64_t phase = 0; phase < orbit.period; phase += shape_rule.background_period()) {
        const Box box = box_of(shape);
        if (box.longer_side() > widest ||
            static_cast<std::int64_t>(shape.size()) + (box.width() * box.height() / word_bits) >
                most_work / orbit.period) {
            return oversized_label(population, orbit.period, orbit.moves());
        }
        if (phase == 0) {
            orientations = orientations_for(shape_rule, shape, orbit.period);
        }
        for (const Orientation orientation : orientations) {
            shape_rule.poll();
            std::string body = encode_states(shape_rule.rule(), shape, orientation);
            if (best.empty() || body.size() < best.size() ||
                (body.size() == best.size() && body < best)) {
                best = std::move(body);
            }
        }
        shape = shape_rule.advanced(std::move(shape), shape_rule.background_period());
    }
    return 'x' + apgcode_class(population, orbit.period, orbit.moves()) + '_' + best;
}

std::string oversized_label(const Integer& population, const Integer& period, bool moves) {
    return "ov_" + apgcode_class(population, period, moves);
}

} // namespace vivace::detail
