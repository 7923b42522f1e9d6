#include "analysis/identify/traits.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/rule/notation.hpp"
#include "core/rule/two_state.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

bool turns_into(const Shape& shape, Isometry turn, const Shape& other) {
    return shape.size() == other.size() && shift_between(turned(shape, turn), other);
}

/// Adds the neighbourhoods that a shape shows at `generation`.
void add_shown(const ShapeRule& shape_rule, const Shape& shape, std::int64_t generation,
               RuleTable& shown) {
    // Shapes hold the cells that differ from the background.
    const bool is_inverted = !traits_of(shape_rule.rule()).has_dead_background &&
                             (shape_rule.background_period() == 1 || generation % 2 == 1);
    const unsigned background = is_inverted ? neighbourhood_count - 1 : 0;
    shown.set(background);
    std::uint64_t steps = 0;
    for_each_neighbourhood(shape, [&](Point, unsigned neighbourhood) {
        check_limits_at(++steps);
        shown.set(neighbourhood ^ background);
    });
}

/// The least and the greatest rule that agree with `rule` on the neighbourhoods `shown`.
std::pair<Rule, Rule> range_of_rules(const Rule& rule, const RuleTable& shown) {
    const std::vector<Orientation> orientations = orientations_of(rule);
    RuleTable least;
    RuleTable free;
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        // B0 decides what the background is, even where it is alive for ever.
        free[cells] = cells != 0 && std::ranges::none_of(orientations, [&](Orientation one) {
                          return shown[turned(cells, Isometry::of(one))];
                      });
        least[cells] = !free[cells] && rule.next(cells);
    }
    return {write_map(least, compass::moore), write_map(least | free, compass::moore)};
}

/// `kept` are all the turns that leave the shape as it is.
std::string hexagonal_symmetry(std::span<const Isometry> kept, const Shape& shape) {
    // Every turn is about the mean of the cells.
    Point sum;
    for (const Point cell : shape) {
        sum = {(sum.x + cell.x) % std::ssize(shape), (sum.y + cell.y) % std::ssize(shape)};
    }
    const bool is_on_cell = sum == Point{};
    // An `o` says that no mirror runs along a line of neighbours.
    const bool is_along_cells = std::ranges::any_of(kept, [](Isometry turn) {
        return turn.is_mirror() &&
               std::ranges::any_of(std::array<Point, 3>{{{1, 0}, {0, 1}, {1, 1}}},
                                   [&](Point line) { return turn(line) == line; });
    });
    const bool has_mirror = std::ranges::any_of(kept, &Isometry::is_mirror);
    switch (kept.size()) {
    case 1:
        return "C1";
    case 2:
        if (has_mirror) {
            return is_along_cells ? "D2_x" : "D2_xo";
        }
        return is_on_cell ? "C2_1" : "C2_4";
    case 3:
        return is_on_cell ? "C3_1" : "C3_3";
    case 4:
        return is_on_cell ? "D4_x1" : "D4_x4";
    case 6:
        if (has_mirror && is_on_cell) {
            return is_along_cells ? "D6_1" : "D6_1o";
        }
        return has_mirror ? "D6_3" : "C6";
    default:
        return "D12";
    }
}

} // namespace

std::string symmetry_of(std::span<const Isometry> turns, const Shape& shape, bool of_hexagons) {
    std::vector<Isometry> kept;
    std::ranges::copy_if(turns, std::back_inserter(kept), [&](Isometry turn) {
        return turn == Isometry() || turns_into(shape, turn, shape);
    });
    if (of_hexagons) {
        return hexagonal_symmetry(kept, shape);
    }
    const auto has = [&](Orientation one) {
        return std::ranges::count(kept, Isometry::of(one)) != 0;
    };
    const bool mirrors_x = has({.mirrors_x = true});
    const bool mirrors_y = has({.mirrors_y = true});

    // The centre is that of a cell, of an edge or of a corner, which 1, 2 or 4 cells share.
    const Box box = box_of(shape);
    const std::int64_t columns = 2 - (box.width() % 2);
    const std::int64_t rows = 2 - (box.height() % 2);
    const std::string centre = std::to_string(columns * rows);
    switch (kept.size()) {
    case 1:
        return "C1";
    case 2:
        if (mirrors_x || mirrors_y) {
            return "D2_+" + std::to_string(mirrors_x ? columns : rows);
        }
        return has({.mirrors_x = true, .mirrors_y = true}) ? "C2_" + centre : "D2_x";
    case 4:
        return (mirrors_x ? "D4_+" : has({.swaps = true}) ? "D4_x" : "C4_") + centre;
    default:
        return "D8_" + centre;
    }
}

bool is_image_of(std::span<const Isometry> turns, const Shape& shape, const Shape& later) {
    return std::ranges::any_of(turns,
                               [&](Isometry turn) { return turns_into(shape, turn, later); });
}

void trace_period(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit,
                  Identity& identity) {
    // Where the background flashes, infinitely many cells change.
    const bool has_heat = shape_rule.background_period() == 1;
    const bool has_volatility = has_heat && !orbit.moves();
    const bool has_range = TwoStateRule::takes(shape_rule.rule());
    RuleTable shown;
    const Shape first = shape;
    Shape rotor;
    Charge charge;
    std::size_t least = shape.size();
    std::size_t most = least;
    std::size_t changes = 0;
    for (std::int64_t generation = 0; generation < orbit.period; ++generation) {
        if (has_range) {
            add_shown(shape_rule, shape, generation, shown);
        }
        const Shape before = std::exchange(shape, shape_rule.next(shape, generation));
        least = std::min(least, shape.size());
        most = std::max(most, shape.size());
        changes += differences(before, shape).size();
        if (has_volatility) {
            unite_into(rotor, differences(shape, first), charge);
        }
    }
    identity.min_population = least;
    identity.max_population = most;
    if (has_heat) {
        identity.heat = static_cast<double>(changes) / static_cast<double>(orbit.period);
    }
    if (has_range) {
        std::tie(identity.min_rule, identity.max_rule) = range_of_rules(shape_rule.rule(), shown);
    }
    if (has_volatility) {
        identity.volatility =
            static_cast<double>(rotor.size()) / static_cast<double>(united(rotor, first).size());
    }
}

} // namespace vivace::detail
