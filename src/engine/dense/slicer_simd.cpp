#include "engine/dense/slicer.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/slicer_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/rim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// 64 x 64 bits in each lane.
using Square = std::array<Vector, word_bits>;

/// Three steps of the transpose at once, on the eight vectors that they mix.
template <int unit>
HWY_INLINE void transpose_eight(Vector* first) {
    // The mask for `distance` has runs of that many set bits, with as many clear ones between.
    constexpr auto mask = [](int distance) { return ~Word{0} / ((Word{1} << distance) + 1); };
    std::array<Vector, 8> rows{};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
        rows[i] = first[i * unit];
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
        swap_bit_blocks<4 * unit>(rows[i], rows[i + 4], broadcast(mask(4 * unit)));
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
        swap_bit_blocks<2 * unit>(rows[i + (i & 2U)], rows[i + (i & 2U) + 2],
                                  broadcast(mask(2 * unit)));
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 8; i += 2) {
        swap_bit_blocks<unit>(rows[i], rows[i + 1], broadcast(mask(unit)));
        first[i * unit] = rows[i];
        first[(i + 1) * unit] = rows[i + 1];
    }
}

void transpose_square(Square& square) {
    for (std::size_t i = 0; i < 8; ++i) {
        transpose_eight<8>(&square[i]);
    }
    for (std::size_t i = 0; i < 8; ++i) {
        transpose_eight<1>(&square[8 * i]);
    }
}

void cut_squares(const LineLayout& layout, const Word* interleaved, std::span<Word* const> lines) {
    Square square{};
    for (std::int64_t first = 0; first < layout.length; first += word_bits) {
        const auto count = static_cast<int>(std::min(word_bits, layout.length - first));
        const Vector wanted = broadcast(low_bits(count));
        for (std::size_t chunk = 0; chunk < square.size(); ++chunk) {
            const std::int64_t start = layout.chunk_start[chunk] + first;
            const auto offset = static_cast<int>(start % word_bits);
            Vector cuts = zero_vector();
            for (std::int64_t line = std::ssize(lines) - 1; line >= 0; --line) {
                const std::int64_t at = (line * (layout.length + 1)) + (start / word_bits);
                Vector cut = hn::ShiftRightSame(load_at(interleaved, at), offset);
                if (offset + count > word_bits) {
                    cut = hn::Or(cut, hn::ShiftLeftSame(load_at(interleaved, at + 1), 64 - offset));
                }
                cuts = and_xor(cut, wanted, hn::ShiftLeftSame(cuts, count % 64));
            }
            square[chunk] = cuts;
        }
        transpose_square(square);
        for (std::size_t line = 0; line < lines.size(); ++line) {
            for (int i = 0; i < count; ++i) {
                store_at(lines[line], first + i, square[(line * count) + i]);
            }
        }
    }
    if (layout.has_short_chunks) {
        for (Word* const line : lines) {
            fill_short_chunks<Rim::linked>(layout, line);
        }
    }
}

void join_squares(const LineLayout& layout, std::span<Word* const> lines, Word* interleaved) {
    Square square{};
    square.fill(zero_vector());
    for (std::int64_t first = 0; first < layout.length; first += word_bits) {
        const auto count = static_cast<int>(std::min(word_bits, layout.length - first));
        const Vector wanted = broadcast(low_bits(count));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            for (int i = 0; i < count; ++i) {
                square[(line * count) + i] = load_at(lines[line], first + i);
            }
        }
        transpose_square(square);
        for (std::size_t chunk = 0; chunk < square.size(); ++chunk) {
            const std::int64_t start = layout.chunk_start[chunk] + first;
            const auto offset = static_cast<int>(start % word_bits);
            Vector cuts = square[chunk];
            for (std::int64_t line = 0; line < std::ssize(lines); ++line) {
                const std::int64_t at = (line * (layout.length + 1)) + (start / word_bits);
                const Vector cut = hn::And(cuts, wanted);
                cuts = hn::ShiftRightSame(cuts, count % 64);
                store_at(interleaved, at,
                         hn::Or(load_at(interleaved, at), hn::ShiftLeftSame(cut, offset)));
                if (offset + count > word_bits) {
                    store_at(
                        interleaved, at + 1,
                        hn::Or(load_at(interleaved, at + 1), hn::ShiftRightSame(cut, 64 - offset)));
                }
            }
        }
    }
}

/// Counts in binary, a vector per digit; transposing the digits gives the counts as words.
BitCounts count_by_bit(const LineLayout& layout, std::span<Word* const> lines) {
    const std::size_t digit_count = std::bit_width<std::uint64_t>(lines.size() * layout.length);
    Square digits{};
    digits.fill(zero_vector());
    const auto add_at = [&](std::size_t digit, Vector carry) HWY_ATTR {
        for (; digit < digit_count; ++digit) {
            const Vector before = digits[digit];
            digits[digit] = hn::Xor(before, carry);
            carry = hn::And(before, carry);
        }
    };
    const auto add_pair = [&](std::size_t digit, Vector a, Vector b) HWY_ATTR {
        const Vector carry = majority(a, digits[digit], b);
        digits[digit] = xor3(a, digits[digit], b);
        return carry;
    };
    for (const Word* const line : lines) {
        const auto add_four = [&](std::int64_t i) HWY_ATTR {
            const Vector twos = add_pair(0, load_at(line, i), load_at(line, i + 1));
            return add_pair(1, twos, add_pair(0, load_at(line, i + 2), load_at(line, i + 3)));
        };
        std::int64_t i = 0;
        for (; i + 8 <= layout.length; i += 8) {
            const Vector fours = add_four(i);
            add_at(3, add_pair(2, fours, add_four(i + 4)));
        }
        for (; i < layout.length; ++i) {
            add_at(0, load_at(line, i));
        }
    }
    transpose_square(digits);
    BitCounts counts{};
    for (std::size_t bit = 0; bit < counts.size(); ++bit) {
        hn::StoreU(digits[bit], WordTag(), counts[bit].data());
    }
    return counts;
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

void cut_squares(const LineLayout& layout, const Word* interleaved, std::span<Word* const> lines) {
    VIVACE_DISPATCH(cut_squares)(layout, interleaved, lines);
}

void join_squares(const LineLayout& layout, std::span<Word* const> lines, Word* interleaved) {
    VIVACE_DISPATCH(join_squares)(layout, lines, interleaved);
}

BitCounts count_by_bit(const LineLayout& layout, std::span<Word* const> lines) {
    return VIVACE_DISPATCH(count_by_bit)(layout, lines);
}

} // namespace vivace::detail
#endif
