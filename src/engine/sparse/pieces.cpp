#include "engine/sparse/pieces.hpp"

#include <algorithm>
#include <bit>

#include "pattern/packed/pixels.hpp"

namespace vivace::detail::sparse {
namespace {

template <class Visit>
void for_each_piece(const Pieces& pieces, const Box& area, const Visit& visit) {
    Piece piece{};
    for (std::size_t index = 0; index < pieces.count; ++index) {
        if (pieces.fetch(index, area, piece) && piece.cells.merged() != 0) {
            visit(piece, index);
        }
    }
}

Cells gather_bitmap(const Pieces& pieces, const Box& bounds) {
    Bitmap bitmap(bounds.width(), bounds.height());
    for_each_piece(pieces, Box::everywhere(), [&](const Piece& piece, std::size_t /*index*/) {
        const std::int64_t top = piece.corner.y - bounds.top;
        const std::int64_t rows = std::min<std::int64_t>(tile_side, bitmap.height() - top);
        for (std::int64_t y = std::max<std::int64_t>(-top, 0); y < rows; ++y) {
            merge_word_at(bitmap.row(top + y), piece.corner.x - bounds.left, piece.cells[y]);
        }
    });
    return Cells(std::move(bitmap), bounds.left, bounds.top);
}

Cells gather_tree(const Pieces& pieces, const Box& bounds) {
    // Each piece under each of the tree's tiles that it has cells in, with its index as the id.
    std::vector<PlacedSquare> squares;
    for_each_piece(pieces, Box::everywhere(), [&](const Piece& piece, std::size_t index) {
        const Box own = bounds_of(piece.cells, piece.corner);
        for (auto row = (own.top - bounds.top) / word_bits;
             bounds.top + (row * word_bits) < own.bottom; ++row) {
            for (auto column = (own.left - bounds.left) / word_bits;
                 bounds.left + (column * word_bits) < own.right; ++column) {
                squares.push_back({column, row, static_cast<NodeId>(index)});
            }
        }
    });
    const auto place = [](const PlacedSquare& square) {
        return std::pair(square.row, square.column);
    };
    std::ranges::sort(squares, {}, place);

    // The tiles' own limit bounds this copy, and an engine that is full must still give it.
    const auto store = std::make_shared<NodeStore>();
    std::size_t made = 0;
    Piece piece{};
    for (std::size_t next = 0; next < squares.size();) {
        const PlacedSquare square = squares[next];
        Tile tile{};
        for (; next < squares.size() && place(squares[next]) == place(square); ++next) {
            pieces.fetch(static_cast<std::uint32_t>(squares[next].id), Box::everywhere(), piece);
            const std::int64_t left = piece.corner.x - bounds.left - (square.column * word_bits);
            const std::int64_t top = piece.corner.y - bounds.top - (square.row * word_bits);
            const std::int64_t rows = std::min<std::int64_t>(tile_side, word_bits - top);
            for (std::int64_t y = std::max<std::int64_t>(-top, 0); y < rows; ++y) {
                const Word row = piece.cells[y];
                tile[top + y] |= left < 0 ? row >> -left : row << left;
            }
        }
        if (const NodeId id = add_tile_to(*store, tile); id != 0) {
            squares[made++] = {square.column, square.row, id};
        }
    }
    squares.resize(made);
    const Level level = std::max(tile_level, level_to_cover(bounds.to_rect()));
    return Cells(
        Tree{store, join_tiles(*store, std::move(squares), level), level, bounds.left, bounds.top});
}

/// Adds `cells`, which lie inside the picture, to the counts of its pixels.
void count_in_pixels(const TileCells& cells, Point corner, const Viewport& viewport,
                     std::uint32_t* counts) {
    const std::int64_t side = std::int64_t{1} << viewport.level;
    for (std::int64_t y = 0; y < tile_side; ++y) {
        for (Row rest = cells[y]; rest != 0;) {
            const std::int64_t column = (corner.x + std::countr_zero(rest)) >> viewport.level;
            const Row in_pixel = rest & bits_between(0, ((column + 1) * side) - corner.x);
            counts[(((corner.y + y) >> viewport.level) * viewport.width) + column] +=
                count_in_fields(in_pixel, leaf_level);
            rest ^= in_pixel;
        }
    }
}

} // namespace

Cells gather_pieces(const Pieces& pieces) {
    Box bounds = no_bounds;
    double occupied = 0;
    for_each_piece(pieces, Box::everywhere(), [&](const Piece& piece, std::size_t /*index*/) {
        ++occupied;
        if (!bounds.contains(Box::square(piece.corner, tile_side))) {
            bounds = bounds.joined(bounds_of(piece.cells, piece.corner));
        }
    });
    if (bounds.empty()) {
        return {};
    }
    // A bitmap is far quicker, so it is made wherever a tree would not be much smaller.
    constexpr double always_small = 1 << 16;
    const double bytes = Bitmap::bytes_needed(bounds.width(), bounds.height());
    return bytes <= always_small + (occupied * sizeof(Leaf)) ? gather_bitmap(pieces, bounds)
                                                             : gather_tree(pieces, bounds);
}

void draw_pieces(const Pieces& pieces, Point corner, const Viewport& viewport,
                 std::span<std::uint8_t> pixels) {
    const Box area = Box::at(corner, std::int64_t{viewport.width} << viewport.level,
                             std::int64_t{viewport.height} << viewport.level);
    const Pages counts(viewport.level == 0 ? 0 : pixels.size() * sizeof(std::uint32_t));
    for_each_piece(pieces, area, [&](const Piece& piece, std::size_t /*index*/) {
        const Point place{piece.corner.x - corner.x, piece.corner.y - corner.y};
        const TileCells cells = clipped(piece.cells, piece.corner, area);
        if (viewport.level != 0) {
            count_in_pixels(cells, place, viewport, counts.as<std::uint32_t>());
            return;
        }
        const std::int64_t hidden = std::max<std::int64_t>(-place.x, 0);
        for (std::int64_t y = 0; y < tile_side; ++y) {
            if (cells[y] != 0) {
                draw_cells(cells[y] >> hidden,
                           pixels.subspan(((place.y + y) * viewport.width) + place.x + hidden));
            }
        }
    });
    for (std::size_t i = 0; viewport.level != 0 && i < pixels.size(); ++i) {
        pixels[i] = pixel_shade(counts.as<std::uint32_t>()[i], viewport.level);
    }
}

} // namespace vivace::detail::sparse
