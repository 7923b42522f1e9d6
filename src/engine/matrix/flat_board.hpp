/// A narrow board as one string of bits, in reading order and with no gaps.
///
/// That is how its cells lie in an array, so they are packed and unpacked as one long row. A cell's
/// neighbours lie at fixed distances in the string, and masks of the first and last columns say
/// where an edge comes between. A generation costs several times what it does in the dense engine,
/// so this is for a few generations between two looks at the cells.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/matrix/matrix.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

class FlatBoard {
public:
    /// Whether so many generations at a time go faster here than through rows of whole words.
    static bool suits(const Matrix& board, const Integer& generations);

    FlatBoard(const Matrix& board, Edges edges);

    /// `circuit` is compiled for `Triples::columns`.
    void step(const Circuit& circuit);
    /// As `Stack::unpack` takes them.
    std::span<const Word> cells() const { return std::span(bits_).subspan(margin_, words_); }

private:
    std::int64_t width_;
    std::int64_t area_;
    bool wraps_;
    std::size_t words_;
    /// Words before and after the cells, which hold the rows beyond the edges.
    std::size_t margin_;
    std::vector<Word> bits_;
    /// The first column. It repeats after `width_` words, and this has a vector's worth more.
    std::vector<Word> first_column_;
};

struct FlatStep {
    const Word* cells;
    /// May overlap `cells`, if it starts more than two rows and a word before them.
    Word* next;
    std::size_t words;
    std::int64_t width;
    bool wraps;
    const Word* first_column;
};

/// Rounds `words` up to whole vectors.
void step_flat(const Circuit& circuit, const FlatStep& step);

} // namespace vivace::detail
