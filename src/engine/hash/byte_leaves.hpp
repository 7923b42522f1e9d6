/// HashLife's leaves under a rule with more states: a byte for each cell.
///
/// The heap and the workers never look inside a leaf, so they run unchanged on a tree whose leaves
/// hold a smaller square of bytes. Such a tree's levels are `scale` more than those of its cells,
/// and a step of 2^`scale` of the workers' generations is one true generation.
#pragma once

#include <span>

#include "kernel/states/cell_kernel.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

class ByteLeaves {
public:
    /// The rule sees 3 x 3 cells, and leaves empty space empty.
    explicit ByteLeaves(const Rule& rule);

    /// A leaf holds 8 x 8 cells. With fewer, the time goes to looking squares up.
    static constexpr Level scale = 2;

    /// A tree of such leaves in a store of its own, with its corner at the true place.
    Tree pack(const Cells& cells) const;
    Cells unpack(const Tree& tree) const;

    /// A `LeafReader`: each cell that is not in state 0 is one bit, at 2^`scale` times its place.
    static Leaf occupied_cells(const Leaf& leaf);
    static std::optional<Rect> bounds(const Tree& tree);

    /// As `TileKernel`, for at most `largest_batch` tiles. Several threads may call it at once.
    void advance_tiles(unsigned generations, const Leaf* leaves, std::span<const Quad> tiles,
                       Leaf* centres) const;

private:
    CellKernel kernel_;
    int planes_;
};

} // namespace vivace::detail
