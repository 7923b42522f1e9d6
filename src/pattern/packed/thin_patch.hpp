/// The form of `Cells` for a tall, thin board. Its rows would fill only a few bits of each word, so
/// it is held transposed, and turned back a band at a time for those who need rows.
#pragma once

#include "pattern/packed/patch.hpp"

namespace vivace::detail {

/// Whether a bitmap of this size is better held transposed.
constexpr bool is_thin(std::int64_t width, std::int64_t height) {
    return width > 0 && width <= word_bits / 2 && height >= 1024;
}

/// What a board takes as `Cells`, in whichever form suits it.
inline double board_bytes(std::int64_t width, std::int64_t height) {
    return is_thin(width, height) ? Bitmap::bytes_needed(height, width)
                                  : Bitmap::bytes_needed(width, height);
}

/// Gives `count` whole rows of a board, from row `first`.
using BandSource = std::function<Bitmap(std::int64_t first, std::int64_t count)>;

/// The members mean what those of `Cells` do.
struct ThinPatch {
    /// Its rows are the columns. Written to only while nobody else holds it.
    std::shared_ptr<Bitmap> columns;
    Integer x{};
    Integer y{};

    /// How many rows are worth turning back at once.
    static constexpr std::int64_t rows_per_band = 64 * word_bits;

    /// Asks for the rows in order, a band at a time.
    static ThinPatch of_rows(std::int64_t width, std::int64_t height, const BandSource& rows);

    Rect extent() const { return {x, y, columns->height(), columns->width()}; }
    bool empty() const { return transposed().empty(); }
    Integer population() const { return transposed().population(); }
    std::optional<Rect> bounds() const;
    bool get(const Integer& cell_x, const Integer& cell_y) const {
        return transposed().get(cell_y, cell_x);
    }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const;

    /// Visits, from the top, ordinary patches that hold the rows which `frame` has. They meet at
    /// multiples of 64 rows from its top.
    void for_each_band(const Rect& frame, const std::function<void(const Patch&)>& visit) const;
    void paint_onto(const Patch& target) const;
    void for_each_tile(const Rect& frame, const TileVisitor& visit) const;
    void for_each_span(const Rect& frame, const SpanVisitor& visit) const;

    Patch transposed() const { return {columns, y, x}; }
};

std::uint64_t digest_of(const ThinPatch& thin);

} // namespace vivace::detail
