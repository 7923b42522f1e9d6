#include "analysis/objects/names.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/apgcode/apgcode.hpp"
#include "format/names/objects.hpp"

namespace vivace::detail {
namespace {

/// `s4` for a block, `p2` for a blinker, `q4` for a glider.
std::string apgcode_class(const Integer& population, const Integer& period, bool moves) {
    if (moves) {
        return 'q' + period.to_string();
    }
    return period == 1 ? 's' + population.to_string() : 'p' + period.to_string();
}

bool runs_as_in_life(const ShapeRule& shape_rule, std::string_view apgcode) {
    static const ShapeRule life{Rule()};
    if (shape_rule.rule() == life.rule()) {
        return true;
    }
    Shape shape = list_cells(decode_apgcode(apgcode)).value();
    const std::int64_t period = find_orbit(life, shape).value().period;
    for (std::int64_t generation = 0; generation < period; ++generation) {
        const Shape next = shape_rule.next(shape, generation);
        shape = life.next(shape, generation);
        if (next != shape) {
            return false;
        }
    }
    return true;
}

} // namespace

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

Integer common_divisor(Integer a, Integer b) {
    while (b != 0) {
        a = std::exchange(b, a % b);
    }
    return a;
}

std::string speed_of(const Integer& period, const Integer& dx, const Integer& dy) {
    const Integer across = std::max(dx, -dx);
    const Integer down = std::max(dy, -dy);
    const Integer divisor = common_divisor(period, common_divisor(across, down));
    const Integer major = std::max(across, down) / divisor;
    const Integer minor = std::min(across, down) / divisor;
    const std::string unit = period == divisor ? "c" : "c/" + (period / divisor).to_string();
    if (minor != 0 && minor != major) {
        return '(' + major.to_string() + ',' + minor.to_string() + ')' + unit;
    }
    return (major == 1 ? "" : major.to_string()) + unit +
           (minor == 0 ? " orthogonal" : " diagonal");
}

std::string oversized_label(const Integer& population, const Integer& period, bool moves) {
    return "ov_" + apgcode_class(population, period, moves);
}

std::string common_name(const ShapeRule& shape_rule, std::string_view apgcode) {
    const auto found = std::ranges::find(named_objects(), apgcode, &NamedObject::apgcode);
    const bool applies = found != named_objects().end() && runs_as_in_life(shape_rule, apgcode);
    return applies ? std::string(found->name) : std::string();
}

} // namespace vivace::detail
