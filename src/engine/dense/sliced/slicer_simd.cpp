#include "engine/dense/sliced/slicer.hpp"

#include <algorithm>
#include <array>

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/sliced/slicer_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/sliced/rim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// 64 x 64 bits in each lane. For a stack, that is also a word for each board, in their order.
struct alignas(sizeof(Vector)) Square : std::array<Word, word_bits * lane_count> {};

/// Three steps of the transpose at once, on the eight vectors that they mix.
template <int unit>
HWY_INLINE void transpose_eight(Word* first) {
    // The mask for `distance` has runs of that many set bits, with as many clear ones between.
    constexpr auto mask = [](int distance) { return ~Word{0} / ((Word{1} << distance) + 1); };
    std::array<Vector, 8> rows{};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
        rows[i] = load_at(first, i * unit);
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
        store_at(first, i * unit, rows[i]);
        store_at(first, (i + 1) * unit, rows[i + 1]);
    }
}

void transpose_words(Word* square) {
    for (std::size_t i = 0; i < 8; ++i) {
        transpose_eight<8>(square + (i * lane_count));
    }
    for (std::size_t i = 0; i < 8; ++i) {
        transpose_eight<1>(square + (8 * i * lane_count));
    }
}

void cut_squares(const LineLayout& layout, const Word* interleaved, std::span<Word* const> lines) {
    Square square{};
    for (std::int64_t first = 0; first < layout.length; first += word_bits) {
        const auto count = static_cast<int>(std::min(word_bits, layout.length - first));
        const Vector wanted = broadcast(low_bits(count));
        for (std::int64_t chunk = 0; chunk < word_bits; ++chunk) {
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
            store_at(square.data(), chunk, cuts);
        }
        transpose_words(square.data());
        for (std::size_t line = 0; line < lines.size(); ++line) {
            for (int i = 0; i < count; ++i) {
                store_at(lines[line], first + i, load_at(square.data(), (line * count) + i));
            }
        }
    }
    if (layout.has_short_chunks) {
        const LineEnds<> ends(layout);
        for (Word* const line : lines) {
            ends.tidy(line);
        }
    }
}

void join_squares(const LineLayout& layout, std::span<Word* const> lines, Word* interleaved) {
    Square square{};
    for (std::int64_t first = 0; first < layout.length; first += word_bits) {
        const auto count = static_cast<int>(std::min(word_bits, layout.length - first));
        const Vector wanted = broadcast(low_bits(count));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            for (int i = 0; i < count; ++i) {
                store_at(square.data(), (line * count) + i, load_at(lines[line], first + i));
            }
        }
        transpose_words(square.data());
        for (std::int64_t chunk = 0; chunk < word_bits; ++chunk) {
            const std::int64_t start = layout.chunk_start[chunk] + first;
            const auto offset = static_cast<int>(start % word_bits);
            Vector cuts = load_at(square.data(), chunk);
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

/// Calls `use(first, count, next_vector)` on each 64 cells of a stack's boards, where
/// `next_vector()` gives the places of those cells in turn.
template <class Use>
HWY_INLINE void for_each_square(const Slab& slab, const Use& use) {
    const std::int64_t width = slab.layout.length;
    const std::int64_t area = width * slab.bands.longest();
    Word* const* line = slab.lines().data();
    std::int64_t x = 0;
    const auto next_vector = [&] {
        Word* const vector = *line + (x * lane_count);
        if (++x == width) {
            x = 0;
            ++line;
        }
        return vector;
    };
    for (std::int64_t first = 0; first < area; first += word_bits) {
        use(first, std::min(word_bits, area - first), next_vector);
    }
}

void slice_boards(const Word* cells, const Slab& slab) {
    const std::size_t area = slab.layout.length * slab.bands.longest();
    Square words{};
    for_each_square(
        slab, [&](std::size_t at, std::int64_t count, const auto& next_vector) HWY_ATTR {
            if (area % word_bits == 0) {
                for (std::size_t board = 0; board < words.size(); ++board, at += area) {
                    words[board] = cells[at / word_bits];
                }
            } else {
                for (std::size_t board = 0; board < words.size(); ++board, at += area) {
                    words[board] = cells[at / word_bits] >> (at % word_bits) |
                                   cells[(at / word_bits) + 1] << 1U << (~at % word_bits);
                }
            }
            transpose_words(words.data());
            for (std::int64_t i = 0; i < count; ++i) {
                store_at(next_vector(), 0, load_at(words.data(), i));
            }
        });
}

void unslice_boards(const Slab& slab, Word* cells) {
    const std::size_t area = slab.layout.length * slab.bands.longest();
    Square words{};
    for_each_square(
        slab, [&](std::size_t at, std::int64_t count, const auto& next_vector) HWY_ATTR {
            for (std::int64_t i = 0; i < word_bits; ++i) {
                store_at(words.data(), i, i < count ? load_at(next_vector(), 0) : zero_vector());
            }
            transpose_words(words.data());
            if (area % word_bits == 0) {
                for (std::size_t board = 0; board < words.size(); ++board, at += area) {
                    cells[at / word_bits] = words[board];
                }
            } else {
                for (std::size_t board = 0; board < words.size(); ++board, at += area) {
                    cells[at / word_bits] |= words[board] << (at % word_bits);
                    cells[(at / word_bits) + 1] |= words[board] >> 1U >> (~at % word_bits);
                }
            }
        });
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

void slice_boards(const Word* cells, const Slab& slab) {
    VIVACE_DISPATCH(slice_boards)(cells, slab);
}

void unslice_boards(const Slab& slab, Word* cells) {
    VIVACE_DISPATCH(unslice_boards)(slab, cells);
}

void transpose_words(Word* square) {
    VIVACE_DISPATCH(transpose_words)(square);
}

} // namespace vivace::detail
#endif
