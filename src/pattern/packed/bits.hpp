/// Word tricks that both forms of `Cells` use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// 64 x 64 cells: a word per row from the top, bit 0 leftmost.
using Tile = std::array<Word, word_bits>;

/// Entry k has the low half of every field of 2^(k + 1) bits set.
constexpr std::array<Word, 6> low_halves = {0x5555555555555555U, 0x3333333333333333U,
                                            0x0f0f0f0f0f0f0f0fU, 0x00ff00ff00ff00ffU,
                                            0x0000ffff0000ffffU, 0x00000000ffffffffU};

/// Replaces each field of 2^`level` bits by the number of its bits that are set.
constexpr Word count_in_fields(Word word, unsigned level) {
    for (unsigned k = 0; k < level; ++k) {
        word = (word & low_halves[k]) + ((word >> (1U << k)) & low_halves[k]);
    }
    return word;
}

/// The bits set in `words`. Baseline x86-64 has no instruction for it, but this vectorises.
inline std::uint64_t count_set_bits(std::span<const Word> words) {
    constexpr std::size_t words_per_byte_sum = 30;
    std::uint64_t total = 0;
    while (!words.empty()) {
        const std::size_t size = std::min(words.size(), words_per_byte_sum);
        Word bytes = 0;
        for (const Word word : words.first(size)) {
            bytes += count_in_fields(word, 3);
        }
        const Word pairs = (bytes & low_halves[3]) + ((bytes >> 8U) & low_halves[3]);
        total += (pairs * 0x0001000100010001U) >> 48U;
        words = words.subspan(size);
    }
    return total;
}

constexpr Word mirror_word(Word word) {
#pragma GCC unroll 6
    for (unsigned k = 0; k < low_halves.size(); ++k) {
        word = ((word & low_halves[k]) << (1U << k)) | ((word >> (1U << k)) & low_halves[k]);
    }
    return word;
}

/// Transposes a square of bits, by swapping ever smaller blocks across the diagonal.
template <class Row, std::size_t Side>
void transpose_square(std::array<Row, Side>& rows) {
    for (unsigned k = 0; (std::size_t{1} << k) < Side; ++k) {
        const unsigned block = 1U << k;
        for (std::size_t y = 0; y < Side; y = (y + block + 1) & ~std::size_t{block}) {
            const auto swapped =
                static_cast<Row>(((rows[y] >> block) ^ rows[y + block]) & low_halves[k]);
            rows[y] ^= swapped << block;
            rows[y + block] ^= swapped;
        }
    }
}

/// A pixel's value: the share of its 4^`level` cells that are alive, of 255, rounded up.
constexpr std::uint8_t pixel_shade(std::uint64_t alive, std::uint32_t level) {
    if (alive == 0) {
        return 0;
    }
    return level >= 32 ? 1 : static_cast<std::uint8_t>((((alive * 255) - 1) >> (2 * level)) + 1);
}

enum class SetOperation : std::uint8_t { either, both, first_only };

template <class Bits>
constexpr Bits combine_bits(SetOperation operation, Bits a, Bits b) {
    if (operation == SetOperation::either) {
        return a | b;
    }
    return operation == SetOperation::both ? a & b : a & ~b;
}

/// The lowest bit of each of eight bytes, as one byte.
constexpr Word gather_low_bits(Word eight) {
    return ((eight & 0x0101010101010101U) * 0x0102040810204080U) >> 56U;
}

} // namespace vivace::detail
