#include "engine/dense/sliced/slicer.hpp"

#include <algorithm>

namespace vivace::detail {

Slicer::Slicer(const LineLayout& layout)
    : layout_(layout), columns_(layout.width, layout.across),
      batch_(std::max<std::int64_t>(1, word_bits / layout.length)),
      interleaved_(batch_ * interleaved_words() * sizeof(Word)) {}

void Slicer::interleave(std::span<const Word> row, std::int64_t band, Word* interleaved) const {
    const std::int64_t lanes = layout_.lanes;
    const std::int64_t length = layout_.length;
    for (std::int64_t column = 0; column < layout_.across; ++column) {
        Word* const lane = interleaved + (band * layout_.across) + column;
        const std::int64_t start = columns_.start(column);
        if (start % word_bits == 0 && (start / word_bits) + length <= std::ssize(row)) {
#pragma GCC unroll 4
            for (std::int64_t i = 0; i < length; ++i) {
                lane[i * lanes] = row[(start / word_bits) + i];
            }
        } else {
            for (std::int64_t i = 0; i < length; ++i) {
                lane[i * lanes] = word_at(row, start + (i * word_bits));
            }
        }
    }
}

void Slicer::deinterleave(const Word* interleaved, std::int64_t band, std::span<Word> row) const {
    const std::int64_t lanes = layout_.lanes;
    const std::int64_t length = layout_.length;
    if (layout_.across > 1) {
        std::ranges::fill(row, 0);
    }
    // Where a lane runs past its end it holds a copy of the next lane's first cell, which is
    // harmless.
    for (std::int64_t column = 0; column < layout_.across; ++column) {
        const Word* const lane = interleaved + (band * layout_.across) + column;
        const std::int64_t start = columns_.start(column);
        if (start % word_bits == 0 && (start / word_bits) + length <= std::ssize(row)) {
#pragma GCC unroll 4
            for (std::int64_t i = 0; i < length; ++i) {
                row[(start / word_bits) + i] = lane[i * lanes];
            }
        } else {
            for (std::int64_t i = 0; i < length; ++i) {
                merge_word_at(row, start + (i * word_bits), lane[i * lanes]);
            }
        }
    }
    row.back() &= low_bits(((layout_.width - 1) % word_bits) + 1);
}

void Slicer::slice(std::span<Word* const> lines, const RowOf& row_of) {
    Word* const interleaved = interleaved_.as<Word>();
    for (std::size_t first = 0; first < lines.size(); first += batch_) {
        const std::size_t count = std::min(batch_, lines.size() - first);
        for (std::size_t line = 0; line < count; ++line) {
            for (std::int64_t band = 0; band < layout_.bands(); ++band) {
                interleave(row_of(static_cast<std::int64_t>(first + line), band), band,
                           interleaved + (line * interleaved_words()));
            }
        }
        cut_squares(layout_, interleaved, lines.subspan(first, count));
    }
}

void Slicer::unslice(std::span<Word* const> lines, const RowOf& row_of) {
    Word* const interleaved = interleaved_.as<Word>();
    for (std::size_t first = 0; first < lines.size(); first += batch_) {
        const std::size_t count = std::min(batch_, lines.size() - first);
        std::fill_n(interleaved, count * interleaved_words(), 0);
        join_squares(layout_, lines.subspan(first, count), interleaved);
        for (std::size_t line = 0; line < count; ++line) {
            for (std::int64_t band = 0; band < layout_.bands(); ++band) {
                const auto row = row_of(static_cast<std::int64_t>(first + line), band);
                if (!row.empty()) {
                    deinterleave(interleaved + (line * interleaved_words()), band, row);
                }
            }
        }
    }
}

} // namespace vivace::detail
