/// The geometry of the sparse engine's tiles.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/box.hpp"

namespace vivace::detail::sparse {

constexpr int tile_side = 24;
/// The most generations in one pass, and so the depth of a window's margin.
constexpr int full_stride = 4;
/// How far a window reaches into neighbouring tiles.
constexpr int strip = 2 * full_stride;
constexpr int window_side = tile_side + strip;

/// Bit 0 is the leftmost cell, and bits from `tile_side` up are clear.
using Row = std::uint32_t;
constexpr Row whole_row = (Row{1} << tile_side) - 1;

/// One phase of one tile.
struct alignas(32) TileCells : std::array<Row, tile_side> {
    Row merged() const {
        Row any = 0;
#pragma GCC unroll 24
        for (const Row row : *this) {
            any |= row;
        }
        return any;
    }
    TileCells& operator^=(const TileCells& other) {
        for (int y = 0; y < tile_side; ++y) {
            (*this)[y] ^= other[y];
        }
        return *this;
    }
};

/// 0 or 1. In phase 1 a tile's cells lie `full_stride` further right and down.
using Phase = int;

/// Tile 0 is always empty, and stands for every tile that does not exist.
using TileIndex = std::uint32_t;

/// The neighbours whose strips complete a tile's window: beside it, above or below it, and
/// diagonal. From phase 0 those are right and down; from phase 1, left and up. The same three read
/// the strips of what that window gives. Last comes the tile itself, which fills a small vector.
using Links = std::array<TileIndex, 4>;
constexpr unsigned neighbour_links = 3;
constexpr unsigned own_link = 3;

constexpr Point linked_place(Point place, Phase from, unsigned link) {
    const std::int64_t direction = from == 0 ? 1 : -1;
    return {place.x + (link != 1 ? direction : 0), place.y + (link != 0 ? direction : 0)};
}

/// The columns, and the first of the rows, that neighbours read of a tile in `phase`.
constexpr int strip_start(Phase phase) {
    return phase == 0 ? 0 : tile_side - strip;
}
constexpr Row strip_columns(Phase phase) {
    return ((Row{1} << strip) - 1) << strip_start(phase);
}

/// The top-left cell of the tile at `place`.
constexpr Point corner_of(Point place, Phase phase) {
    const std::int64_t offset = std::int64_t{phase} * full_stride;
    return {(place.x * tile_side) + offset, (place.y * tile_side) + offset};
}

constexpr std::int64_t divide_down(std::int64_t value, std::int64_t divisor) {
    return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

/// The place of the tile that holds `cell`.
constexpr Point place_of(Point cell, Phase phase) {
    const std::int64_t offset = std::int64_t{phase} * full_stride;
    return {divide_down(cell.x - offset, tile_side), divide_down(cell.y - offset, tile_side)};
}

/// The bits from `first` up to, but without, `last`. Either may lie outside a row.
constexpr Row bits_between(std::int64_t first, std::int64_t last) {
    const auto below = [](std::int64_t bit) {
        return static_cast<Row>(
            (std::uint64_t{1} << std::clamp<std::int64_t>(bit, 0, window_side)) - 1);
    };
    return below(last) & ~below(first);
}

/// Those cells of `rows`, whose top-left is at `corner`, that lie in `box`.
inline TileCells clipped(const TileCells& rows, Point corner, const Box& box) {
    const Row columns = bits_between(box.left - corner.x, box.right - corner.x);
    const auto top = static_cast<int>(std::clamp<std::int64_t>(box.top - corner.y, 0, tile_side));
    const auto bottom =
        static_cast<int>(std::clamp<std::int64_t>(box.bottom - corner.y, 0, tile_side));
    TileCells result{};
    for (int y = 0; y < tile_side; ++y) {
        // Free of branches, so that it compiles to vectors.
        result[y] = rows[y] & (y >= top ? columns : 0) & (y < bottom ? columns : 0);
    }
    return result;
}

/// The bounds of no cells. It is inside out, so that joined with any box it gives that box.
constexpr Box no_bounds{Box::far, Box::far, -Box::far, -Box::far};

/// Around the live cells of `cells`, which has some, and whose top-left is at `corner`.
inline Box bounds_of(const TileCells& cells, Point corner) {
    const Row columns = cells.merged();
    int top = 0;
    int bottom = tile_side;
    while (cells[top] == 0) {
        ++top;
    }
    while (cells[bottom - 1] == 0) {
        --bottom;
    }
    return {corner.x + std::countr_zero(columns), corner.y + top,
            corner.x + std::bit_width(columns), corner.y + bottom};
}

} // namespace vivace::detail::sparse
