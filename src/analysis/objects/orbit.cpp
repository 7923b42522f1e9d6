#include "analysis/objects/orbit.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/apgcode/apgcode.hpp"
#include <vivace/error.hpp>

#include "core/rule/two_state.hpp"

namespace vivace::detail {
namespace {

/// `s4` for a block, `p2` for a blinker, `q4` for a glider.
std::string apgcode_class(const Integer& population, const Integer& period, bool moves) {
    if (moves) {
        return 'q' + period.to_string();
    }
    return period == 1 ? 's' + population.to_string() : 'p' + period.to_string();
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

std::string apgcode_of(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit,
                       std::vector<Isometry> turns, ApgcodeBounds bounds) {
    constexpr std::int64_t widest = 1 << 14;
    constexpr std::int64_t most_work = 1 << 23;

    const std::int64_t population = std::ssize(shape);
    std::string best;
    for (std::int64_t generation = 0; generation < orbit.period; ++generation) {
        const Box box = box_of(shape);
        const bool is_spelled =
            (shape_rule.first_generation() + generation) % shape_rule.background_period() == 0;
        if (is_spelled && (box.longer_side() > widest ||
                           std::ssize(shape) + (box.width() * box.height() / word_bits) >
                               most_work / orbit.period)) {
            return oversized_label(population, orbit.period, orbit.moves());
        }
        if (turns.empty()) {
            turns = turns_for(shape_rule, shape, orbit.period, shape_rule.turns());
        }
        for (std::size_t i = 0; is_spelled && i < turns.size(); ++i) {
            check_limits();
            std::string body = encode_apgcode_body(shape, turns[i], shape_rule.rule());
            const bool is_less = best.empty() || body.size() < best.size() ||
                                 (body.size() == best.size() && body < best);
            if (is_less && bounds.allow(shape, body)) {
                best = std::move(body);
            }
        }
        shape = shape_rule.next(shape, generation);
    }
    return best.empty() ? oversized_label(population, orbit.period, orbit.moves())
                        : 'x' + apgcode_class(population, orbit.period, orbit.moves()) + '_' + best;
}

std::pair<Shape, Orbit> object_of(const ShapeRule& shape_rule, std::string_view apgcode) {
    constexpr std::size_t room_to_swell = 1 << 16;

    Shape shape = list_cells(decode_apgcode(apgcode, shape_rule.rule())).value_or(Shape());
    const std::int64_t period =
        apgcode.starts_with("xs")
            ? 1
            : scan::to_int64(apgcode.substr(2, apgcode.find('_') - 2)).value_or(0);
    const std::optional<Orbit> orbit =
        shape.empty() ? std::nullopt
                      : find_orbit(shape_rule, shape, period, (16 * shape.size()) + room_to_swell);
    if (!orbit) {
        throw Error(fmt::format("{} is no object of the rule {}", quoted_excerpt(apgcode),
                                shape_rule.rule().to_string()));
    }
    return {std::move(shape), *orbit};
}

std::string oversized_label(const Integer& population, const Integer& period, bool moves) {
    return "ov_" + apgcode_class(population, period, moves);
}

} // namespace vivace::detail
