#include "analysis/objects/shape_rule.hpp"

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/objects/states.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"

#include "core/system/limits.hpp"

namespace vivace::detail {
namespace {

bool is_symmetric(const Rule& rule, Orientation orientation) {
    for (unsigned neighbourhood = 0; neighbourhood < neighbourhood_count; ++neighbourhood) {
        if (rule.next(oriented(neighbourhood, orientation)) != rule.next(neighbourhood)) {
            return false;
        }
    }
    return true;
}

void check_uniform(const Rule& rule) {
    const auto* const range = form_of<RangeRule>(rule);
    const bool is_triangular = range != nullptr && range->triangular;
    if (is_triangular || fills_empty_space(rule)) {
        throw Error(fmt::format("objects cannot be told under the rule {}, as {}; run, info and "
                                "render take every rule",
                                quoted_excerpt(rule.to_string()),
                                is_triangular ? "its cells are triangles"
                                              : "its empty space does not stay empty"));
    }
}

} // namespace

unsigned oriented(unsigned neighbourhood, Orientation orientation) {
    unsigned turned = 0;
    for (std::int64_t i = 0; i < 9; ++i) {
        const Point from{(i % 3) - 1, (i / 3) - 1};
        const Point to = orientation(from);
        if ((neighbourhood & neighbour_bit(from.x, from.y)) != 0) {
            turned |= neighbour_bit(to.x, to.y);
        }
    }
    return turned;
}

ShapeRule::ShapeRule(const Rule& rule)
    : rule_(rule), background_period_(alternates(rule) ? 2 : 1),
      reach_(interaction_reach * rule.range()) {
    if (!rule.is_life_like()) {
        check_uniform(rule);
        kernel_ = std::make_shared<CellKernel>(rule);
        return;
    }
    transitions_ = {TwoStateRule(rule).transition(false), TwoStateRule(rule).transition(true)};
    for (const Orientation orientation : all_orientations) {
        if (is_symmetric(rule, orientation)) {
            symmetries_.push_back(orientation);
        }
    }
}

void ShapeRule::check_room(std::size_t cells) const {
    constexpr double bytes_per_cell = 64;
    if (memory_ != 0) {
        check_memory("following an object through its period",
                     static_cast<double>(cells) * bytes_per_cell, memory_);
    }
}

Shape ShapeRule::next(const Shape& shape, std::int64_t generation) const {
    poll();
    if (kernel_) {
        return next_states(*kernel_, shape, generation % 2 != 0);
    }
    const Transition& table = transition(generation);
    Shape successor;
    successor.reserve(shape.size() + 8);
    for_each_neighbourhood(shape, [&](Point cell, unsigned neighbourhood) {
        if (table[neighbourhood]) {
            successor.push_back(cell);
            check_limits_at(successor.size());
        }
    });
    return successor;
}

Shape ShapeRule::advanced(Shape shape, std::int64_t generations) const {
    for (std::int64_t generation = 0; generation < generations; ++generation) {
        shape = next(shape, generation);
    }
    return shape;
}

} // namespace vivace::detail
