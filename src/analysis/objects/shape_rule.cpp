#include "analysis/objects/shape_rule.hpp"

namespace vivace::detail {
namespace {

bool is_symmetric(const Rule& rule, Orientation orientation) {
    for (unsigned neighbourhood = 0; neighbourhood < neighbourhood_count; ++neighbourhood) {
        unsigned turned = 0;
        for (std::int64_t i = 0; i < 9; ++i) {
            const Point from{(i % 3) - 1, (i / 3) - 1};
            const Point to = orientation(from);
            if ((neighbourhood & neighbour_bit(from.x, from.y)) != 0) {
                turned |= neighbour_bit(to.x, to.y);
            }
        }
        if (rule.next(turned) != rule.next(neighbourhood)) {
            return false;
        }
    }
    return true;
}

} // namespace

ShapeRule::ShapeRule(const Rule& rule)
    : rule_(rule), background_period_(alternates(rule) ? 2 : 1),
      transitions_{TwoStateRule(rule).transition(false), TwoStateRule(rule).transition(true)} {
    for (const Orientation orientation : all_orientations) {
        if (is_symmetric(rule, orientation)) {
            symmetries_.push_back(orientation);
        }
    }
}

Shape ShapeRule::next(const Shape& shape, std::int64_t generation) const {
    poll();
    const Transition& table = transition(generation);
    Shape successor;
    successor.reserve(shape.size() + 8);
    for_each_neighbourhood(shape, [&](Point cell, unsigned neighbourhood) {
        if (table[neighbourhood]) {
            successor.push_back(cell);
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
