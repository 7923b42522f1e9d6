#include "analysis/physics.hpp"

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

Physics::Physics(const Rule& rule)
    : rule_(rule), beat_(alternates(rule) ? 2 : 1),
      transitions_{stored_transition(rule, false), stored_transition(rule, true)} {
    for (const Orientation orientation : all_orientations) {
        if (is_symmetric(rule, orientation)) {
            symmetries_.push_back(orientation);
        }
    }
}

Shape Physics::next(const Shape& shape, std::int64_t generation) const {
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

Shape Physics::advanced(Shape shape, std::int64_t generations) const {
    for (std::int64_t generation = 0; generation < generations; ++generation) {
        shape = next(shape, generation);
    }
    return shape;
}

} // namespace vivace::detail
