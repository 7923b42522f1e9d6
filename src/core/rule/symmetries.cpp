#include "core/rule/symmetries.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "core/rule/forms.hpp"

namespace vivace::detail {
namespace {

constexpr Isometry sixth_turn{{1, 1}, {-1, 0}};

/// Nothing for a rule that no table of neighbourhoods decides.
std::optional<Transition> table_of_live_cells(const Rule& rule) {
    if (TwoStateRule::takes(rule)) {
        return TwoStateRule(rule).transition(false);
    }
    if (const auto* const generations = form_of<GenerationsRule>(rule)) {
        return generations->live;
    }
    const auto* const history = form_of<HistoryRule>(rule);
    return history != nullptr ? std::optional(history->live) : std::nullopt;
}

/// 0 for a neighbour that does not matter.
int weight_of_neighbour(const Rule& rule, Point place) {
    if (const auto* const range = form_of<RangeRule>(rule)) {
        const bool is_near =
            std::abs(place.x) <= range->reach_x && std::abs(place.y) <= range->reach_y;
        return is_near ? range->weight(place.x, place.y) : 0;
    }
    const auto* const tree = form_of<TreeRule>(rule);
    if (const auto* const lines = form_of<TableRule>(rule); tree != nullptr || lines != nullptr) {
        return std::ranges::count(tree != nullptr ? tree->inputs : lines->inputs,
                                  CellOffset{static_cast<int>(place.x), static_cast<int>(place.y)});
    }
    const Transition table = table_of_live_cells(rule).value();
    for (unsigned cells = 0; Box::square({-1, -1}, 3).contains(place) && cells < table.size();
         ++cells) {
        if (table[cells] != table[cells | neighbour_bit(place.x, place.y)]) {
            return 1;
        }
    }
    return 0;
}

template <class Predicate>
bool holds_for_each_neighbour(const Rule& rule, const Predicate& holds) {
    const int range = rule.range();
    for (int y = -range; y <= range; ++y) {
        for (int x = -range; x <= range; ++x) {
            if ((x != 0 || y != 0) && !holds(Point{x, y})) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

unsigned turned(unsigned neighbourhood, Isometry turn) {
    unsigned image = 0;
    for (std::int64_t i = 0; i < 9; ++i) {
        const Point from{(i % 3) - 1, (i / 3) - 1};
        const Point to = turn(from);
        if ((neighbourhood & neighbour_bit(from.x, from.y)) != 0 &&
            Box::square({-1, -1}, 3).contains(to)) {
            image |= neighbour_bit(to.x, to.y);
        }
    }
    return image;
}

bool is_hexagonal(const Rule& rule) {
    const auto ignores = [&](Point place) { return weight_of_neighbour(rule, place) == 0; };
    return !holds_for_each_neighbour(rule, ignores) &&
           holds_for_each_neighbour(
               rule, [&](Point place) { return ignores(place) || !ignores(sixth_turn(place)); });
}

std::vector<Isometry> turns_of_cells(const Rule& rule) {
    const bool has_hexagons = is_hexagonal(rule);
    const Isometry step = has_hexagons ? sixth_turn : Isometry{{0, 1}, {-1, 0}};
    std::vector<Isometry> turns;
    for (Isometry turn; turns.size() < (has_hexagons ? 12U : 8U);
         turn = {step(turn.across), step(turn.down)}) {
        turns.insert(turns.end(), {turn, {turn.down, turn.across}});
    }
    return turns;
}

bool is_symmetric(const Rule& rule, Isometry turn) {
    const std::optional<Transition> table = table_of_live_cells(rule);
    if (!table) {
        return holds_for_each_neighbour(rule, [&](Point place) {
            return weight_of_neighbour(rule, place) == weight_of_neighbour(rule, turn(place));
        });
    }
    std::array<unsigned, neighbourhood_count> images{};
    for (unsigned cells = 1; cells < neighbourhood_count; ++cells) {
        const unsigned others = cells & (cells - 1);
        images[cells] = others == 0 ? turned(cells, turn) : images[others] | images[cells ^ others];
        if ((*table)[images[cells]] != (*table)[cells]) {
            return false;
        }
    }
    return true;
}

std::vector<Isometry> symmetries_of(const Rule& rule) {
    std::vector<Isometry> turns = turns_of_cells(rule);
    if (rule != Rule()) {
        std::erase_if(turns, [&](Isometry turn) { return !is_symmetric(rule, turn); });
    }
    return turns;
}

std::vector<Orientation> orientations_of(const Rule& rule) {
    const bool is_life = rule == Rule();
    std::vector<Orientation> orientations(all_orientations.begin(), all_orientations.end());
    std::erase_if(orientations, [&](Orientation one) {
        return !is_life && !is_symmetric(rule, Isometry::of(one));
    });
    return orientations;
}

} // namespace vivace::detail
