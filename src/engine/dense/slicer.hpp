/// Converts between ordinary rows and bit-sliced lines (see line_layout.hpp).
///
/// The lanes' rows are first interleaved word by word, after which all lanes are treated alike.
/// Then 64 cells are cut from each of the 64 chunks, and that square of bits is transposed. Lines
/// shorter than 64 vectors go through a square several at a time.
#pragma once

#include <functional>
#include <span>

#include "core/system/pages.hpp"
#include "engine/dense/line_layout.hpp"

namespace vivace::detail {

class Slicer {
public:
    /// The ordinary row that a band holds in a line; empty if it holds none.
    using RowOf = std::function<std::span<Word>(std::int64_t line, std::int64_t band)>;

    explicit Slicer(const LineLayout& layout);

    void slice(std::span<Word* const> lines, const RowOf& row_of);
    void unslice(std::span<Word* const> lines, const RowOf& row_of);

private:
    /// Words per interleaved line; the spare vector lets a cut run over the end.
    std::size_t interleaved_words() const { return layout_.words() + layout_.lanes; }
    void interleave(std::span<const Word> row, std::int64_t band, Word* interleaved) const;
    void deinterleave(const Word* interleaved, std::int64_t band, std::span<Word> row) const;

    LineLayout layout_;
    std::size_t batch_;
    Pages interleaved_;
};

/// For each bit of each lane, in how many vectors of `lines` it is set: in a stack, each board's
/// population.
using BitCounts = std::array<LaneWords, word_bits>;
BitCounts count_by_bit(const LineLayout& layout, std::span<Word* const> lines);

/// The vector halves of `Slicer`. `interleaved` has `layout.length` + 1 vectors for each line, and
/// starts out zeroed for `join_squares`.
void cut_squares(const LineLayout& layout, const Word* interleaved, std::span<Word* const> lines);
void join_squares(const LineLayout& layout, std::span<Word* const> lines, Word* interleaved);

} // namespace vivace::detail
