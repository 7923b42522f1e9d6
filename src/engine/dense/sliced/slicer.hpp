/// Converts between ordinary rows and bit-sliced lines (see line_layout.hpp).
///
/// The lanes' rows are first interleaved word by word, after which all lanes are treated alike.
/// Then 64 cells are cut from each of the 64 chunks, and that square of bits is transposed. Lines
/// shorter than 64 vectors go through a square several at a time.
#pragma once

#include <functional>
#include <span>

#include "core/system/pages.hpp"
#include "engine/dense/sliced/slab.hpp"

namespace vivace::detail {

class Slicer {
public:
    /// The ordinary row that a band holds in a line; empty if it holds none.
    using RowOf = std::function<std::span<Word>(std::int64_t line, std::int64_t band)>;

    explicit Slicer(const LineLayout& layout);

    void slice(std::span<Word* const> lines, const RowOf& row_of);
    void unslice(std::span<Word* const> lines, const RowOf& row_of);

    /// A whole slab, which `rows` holds as an ordinary bitmap.
    void slice(const Slab& slab, Bitmap& rows) {
        slice(slab.lines(), std::bind_front(&Slab::row_in, &slab, std::ref(rows)));
    }
    void unslice(const Slab& slab, Bitmap& rows) {
        unslice(slab.lines(), std::bind_front(&Slab::row_in, &slab, std::ref(rows)));
    }

private:
    /// Words per interleaved line; the spare vector lets a cut run over the end.
    std::size_t interleaved_words() const { return layout_.words() + layout_.lanes; }
    void interleave(std::span<const Word> row, std::int64_t band, Word* interleaved) const;
    void deinterleave(const Word* interleaved, std::int64_t band, std::span<Word> row) const;

    LineLayout layout_;
    Split columns_;
    std::size_t batch_;
    Pages interleaved_;
};

// For a slab that holds a stack, in which board i is bit i / `lanes` of lane i % `lanes`.

/// `cells` holds as many boards as the slab can, each in reading order, with no gaps, and then a
/// spare word. It starts out zeroed for `unslice_boards`.
void slice_boards(const Word* cells, const Slab& slab);
void unslice_boards(const Slab& slab, Word* cells);

/// Transposes the 64 x 64 bits in each lane of 64 vectors. That turns the digits of a `Tally` into
/// its counts, in the order of the boards.
void transpose_words(Word* square);

/// The vector halves of `Slicer`. `interleaved` has `layout.length` + 1 vectors for each line, and
/// starts out zeroed for `join_squares`.
void cut_squares(const LineLayout& layout, const Word* interleaved, std::span<Word* const> lines);
void join_squares(const LineLayout& layout, std::span<Word* const> lines, Word* interleaved);

} // namespace vivace::detail
