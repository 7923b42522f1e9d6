/// Cells that lie in tile-sized pieces, in no order: gathered into `Cells`, or drawn where they
/// are.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "engine/sparse/tile.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail::sparse {

struct Piece {
    Point corner;
    TileCells cells;
};

struct Pieces {
    std::size_t count = 0;
    /// Fills `piece` in. It may say false instead, if that has no cell in `area`.
    std::function<bool(std::size_t index, const Box& area, Piece& piece)> fetch;
};

/// The pieces may overlap. Beside the result, this takes a few dozen bytes for each.
Cells gather_pieces(const Pieces& pieces);

/// A pixel's count of cells must fit 32 bits.
constexpr std::uint32_t highest_level_of_pieces = 15;

/// As `Cells::draw`, with the first pixel's top-left cell at `corner`. No two pieces share a live
/// cell.
void draw_pieces(const Pieces& pieces, Point corner, const Viewport& viewport,
                 std::span<std::uint8_t> pixels);

} // namespace vivace::detail::sparse
