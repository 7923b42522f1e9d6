#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/system/pages.hpp"

namespace vivace::detail {

using Word = std::uint64_t;
constexpr std::int64_t word_bits = 64;

constexpr std::size_t words_for(std::int64_t bits) {
    return static_cast<std::size_t>((bits + word_bits - 1) / word_bits);
}

/// A word whose lowest `count` bits are set, for 0 to 64.
constexpr Word low_bits(std::int64_t count) {
    return count >= word_bits ? ~Word{0} : (Word{1} << count) - 1;
}

/// The 64 bits of `row` that start at bit `first`, which may be negative. Bits outside are 0.
inline Word word_at(std::span<const Word> row, std::int64_t first) {
    const auto fetch = [&](std::int64_t index) {
        return static_cast<std::size_t>(index) < row.size() ? row[static_cast<std::size_t>(index)]
                                                            : Word{0};
    };
    const std::int64_t index = first >> 6;
    const std::int64_t offset = first & (word_bits - 1);
    return (fetch(index) >> offset) | (fetch(index + 1) << 1U << (word_bits - 1 - offset));
}

/// ORs `word` into `row` from bit `first`, which may be negative. Bits outside are dropped.
inline void merge_word_at(std::span<Word> row, std::int64_t first, Word word) {
    const auto merge = [&](std::int64_t index, Word bits) {
        if (static_cast<std::size_t>(index) < row.size()) {
            row[static_cast<std::size_t>(index)] |= bits;
        }
    };
    const std::int64_t index = first >> 6;
    const std::int64_t offset = first & (word_bits - 1);
    merge(index, word << offset);
    merge(index + 1, word >> 1U >> (word_bits - 1 - offset));
}

/// A rectangle of cells at one bit each. Rows are whole words and follow each other with no gap;
/// cell x of a row is bit x % 64 of word x / 64. Bits past the width must be kept clear.
class Bitmap {
public:
    Bitmap() = default;
    /// All dead. Memory is only committed as it is written to.
    Bitmap(std::int64_t width, std::int64_t height);

    /// What a bitmap of this size takes. A `double`, since a size from a file can be absurd.
    static double bytes_needed(std::int64_t width, std::int64_t height);

    /// Copies are explicit, because a bitmap may fill the memory.
    Bitmap clone() const;

    std::int64_t width() const { return width_; }
    std::int64_t height() const { return height_; }
    std::size_t words_per_row() const { return words_for(width_); }

    std::span<Word> words() { return {pages_.as<Word>(), word_count()}; }
    std::span<const Word> words() const { return {pages_.as<Word>(), word_count()}; }
    std::span<Word> row(std::int64_t y) { return {row_start(y), words_per_row()}; }
    std::span<const Word> row(std::int64_t y) const { return {row_start(y), words_per_row()}; }

    bool get(std::int64_t x, std::int64_t y) const {
        return ((row_start(y)[x / word_bits] >> (x % word_bits)) & 1U) != 0;
    }
    void set(std::int64_t x, std::int64_t y, bool alive = true) {
        Word& word = row_start(y)[x / word_bits];
        const Word bit = Word{1} << (x % word_bits);
        word = alive ? word | bit : word & ~bit;
    }

    friend bool operator==(const Bitmap& a, const Bitmap& b);

private:
    std::size_t word_count() const { return words_per_row() * static_cast<std::size_t>(height_); }
    Word* row_start(std::int64_t y) const {
        return pages_.as<Word>() + (words_per_row() * static_cast<std::size_t>(y));
    }

    std::int64_t width_ = 0;
    std::int64_t height_ = 0;
    Pages pages_;
};

} // namespace vivace::detail
