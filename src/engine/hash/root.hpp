/// The square that holds all of HashLife's cells, and its place on the plane.
#pragma once

#include "engine/hash/heap.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {

/// The second is empty unless streams are kept apart (streams.hpp).
using Layers = std::array<NodeId, 2>;

/// Its centre never moves, so the plane is always cut along the same lines.
class HashRoot {
public:
    /// The tree's levels are `scale` more than those of its cells (byte_leaves.hpp).
    HashRoot(const Tree& tree, Level scale)
        : layers{tree.root, 0}, level(tree.level), scale_(scale), centre_x_(tree.x + half_side()),
          centre_y_(tree.y + half_side()) {}

    Level scale() const { return scale_; }
    Tree tree(const SquareHeap& heap, std::size_t layer) const {
        return {heap.store(), layers[layer], level, centre_x_ - half_side(),
                centre_y_ - half_side()};
    }

    /// Pads or trims it to the lowest level at which its result holds all that a step of so many of
    /// the workers' `generations` can reach. Returns false if the heap needs room first.
    bool fit(const Integer& generations, SquareHeap& heap, Allowance& allowance);

    Layers layers;
    Level level;

private:
    Integer half_side() const { return Integer::power_of_two(level - 1 - scale_); }
    bool is_central(const NodeStore& store, Level depth) const;

    Level scale_;
    Integer centre_x_;
    Integer centre_y_;
};

} // namespace vivace::detail
