/// One generation of a board, in place, in the memory of a few rows.
///
/// Rows are packed into a strip, with at least two spare bits after each: the first holds the cell
/// beyond the row's right end, and the last the cell before the next row's left end. The strip is
/// then one flat string of bits, in which a cell's neighbours lie at fixed distances, so the kernel
/// knows neither rows nor edges, and a narrow board fills the vectors as well as a wide one.
///
/// A strip is stored only after the row below it has been loaded, and its last rows are carried
/// over, so the caller may store into what it loads from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel/circuit.hpp"
#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// The cells just beyond the two ends of a row.
struct RowEnds {
    bool left = false;
    bool right = false;
};

/// The ends of a row whose edges are dead, or joined to each other.
inline RowEnds ends_of(const Word* row, std::int64_t width, bool wraps) {
    if (!wraps) {
        return {};
    }
    return {((row[(width - 1) / word_bits] >> ((width - 1) % word_bits)) & 1U) != 0,
            (row[0] & 1U) != 0};
}

/// Fills `count` words of `next`, rounded up to whole vectors, from the same words of `cells`,
/// whose rows are `stride` words apart.
void step_strip(const Circuit& circuit, const Word* cells, std::size_t stride, std::size_t count,
                Word* next);

/// One thread's band of a board's rows. It has copies of the rows just outside them, which the
/// other threads may change before it needs them.
class RowBand {
public:
    /// Band number `index` of `count`. `width` is at least 1.
    RowBand(std::int64_t width, std::int64_t height, std::int64_t index, std::int64_t count)
        : width_(width), first_(height * index / count), end_(height * (index + 1) / count),
          stride_(words_for(width + 2)),
          strip_rows_(std::max<std::size_t>(1, strip_words / stride_)) {
        if (const std::size_t words = input_words() + (strip_rows_ * stride_) + slack;
            words > small_.size()) {
            large_.resize(words);
        }
    }

    std::int64_t first() const { return first_; }
    std::int64_t end() const { return end_; }

    /// Before any band steps. `copy_row(y, copy)` leaves the vector empty beyond a dead edge.
    template <class CopyRow>
    void copy_surroundings(const CopyRow& copy_row) {
        copy_row(first_ - 1, above_);
        copy_row(end_, below_);
    }

    /// `load(y, words)` packs one of its own rows, and `store(y, words)` takes the new one. In
    /// both, the bits past the width are clear. `ends_of_row(y, words)` gives any row's `RowEnds`.
    template <class Load, class Ends, class Store>
    void step(const Circuit& circuit, Load load, Ends ends_of_row, Store store) {
        const std::int64_t first = first_;
        const std::int64_t end = end_;
        Word* const rows = (large_.empty() ? small_.data() : large_.data()) + 1;
        Word* const next = rows - 1 + input_words();
        const auto load_row = [&](std::int64_t y, Word* row) {
            row[stride_ - 1] = 0;
            if (y >= first && y < end) {
                load(y, row);
            } else if (const auto& outside = y < first ? above_ : below_; outside.empty()) {
                std::fill_n(row, stride_, 0);
            } else {
                std::ranges::copy(outside, row);
            }
            const RowEnds ends = ends_of_row(y, row);
            row[width_ / word_bits] |= Word{ends.right} << (width_ % word_bits);
            row[-1] |= Word{ends.left} << (word_bits - 1);
        };
        const std::size_t last_word = words_for(width_) - 1;
        const Word last_word_cells = low_bits(((width_ - 1) % word_bits) + 1);

        rows[-1] = 0;
        load_row(first - 1, rows);
        load_row(first, rows + stride_);
        for (std::int64_t top = first;;) {
            const auto count = std::min(static_cast<std::int64_t>(strip_rows_), end - top);
            for (std::int64_t i = 0; i < count; ++i) {
                load_row(top + i + 1, rows + ((i + 2) * stride_));
            }
            std::fill_n(rows + ((count + 2) * stride_), slack, 0);
            step_strip(circuit, rows + stride_, stride_, count * stride_, next);
            for (std::int64_t i = 0; i < count; ++i) {
                Word* const row = next + (i * stride_);
                row[last_word] &= last_word_cells;
                store(top + i, row);
            }
            top += count;
            if (top == end) {
                return;
            }
            const Word* const carried = rows + (count * stride_) - 1;
            std::copy(carried, carried + (2 * stride_) + 1, rows - 1);
        }
    }

private:
    static constexpr std::size_t strip_words = 512;
    static constexpr std::size_t slack = 8; // The widest vector.

    std::size_t input_words() const { return 1 + ((strip_rows_ + 2) * stride_) + slack; }

    std::int64_t width_;
    std::int64_t first_;
    std::int64_t end_;
    std::size_t stride_;
    std::size_t strip_rows_;
    std::array<Word, 3 * strip_words> small_; // Spares a small board the cost of allocating.
    std::vector<Word> large_;
    std::vector<Word> above_;
    std::vector<Word> below_;
};

} // namespace vivace::detail
