/// Where HashLife's recursion ends: a tile of 64 x 64 cells, advanced by the gates.
///
/// That takes less time than the two or three cache misses that looking its parts up would. Tiles
/// go side by side, one in each lane, and each generation computes only the rows that can still
/// reach the centre: 47 of the 64, on average.
#pragma once

#include <functional>
#include <span>

#include <vivace/rule.hpp>

#include "pattern/tree/node_store.hpp"

namespace vivace::detail {

/// The most generations for which a tile determines its central leaf.
constexpr unsigned tile_generations = leaf_side / 2;

/// Gives the central leaf of each tile, `generations` later. Leaf `id` is `leaves[id]`.
/// Several threads may call it at once.
using TileAdvancer =
    std::function<void(bool from_odd_generation, unsigned generations, const Leaf* leaves,
                       std::span<const Quad> tiles, Leaf* centres)>;

/// On the active instruction set.
TileAdvancer two_state_advancer(const Rule& rule);

} // namespace vivace::detail
