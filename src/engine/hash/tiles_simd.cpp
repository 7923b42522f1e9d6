#include "engine/hash/tiles.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/hash/tiles_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t tile_side = std::size_t{2} * leaf_side;
constexpr std::size_t vector_count = tile_side / lane_count;

using TileWindow = std::array<Vector, vector_count>;

#if HWY_TARGET == HWY_AVX3

/// Transposes 8 x 8 words, by three rounds of perfect shuffles.
HWY_INLINE TileWindow transposed(TileWindow rows) {
    const __m512i low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
#pragma GCC unroll 3
    for (int round = 0; round < 3; ++round) {
        const TileWindow old = rows;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            rows[2 * i].raw = _mm512_permutex2var_epi64(old[i].raw, low, old[i + 4].raw);
            rows[(2 * i) + 1].raw = _mm512_permutex2var_epi64(old[i].raw, high, old[i + 4].raw);
        }
    }
    return rows;
}

HWY_INLINE TileWindow load_tile(const Leaf* leaves, const Quad& tile) {
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    TileWindow rows{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
        const __m512i west = _mm512_load_si512(&leaves[tile[i & 2U]][16 * (i % 2)]);
        const __m512i east = _mm512_load_si512(&leaves[tile[(i & 2U) + 1]][16 * (i % 2)]);
        rows[2 * i].raw = _mm512_permutex2var_epi32(west, low, east);
        rows[(2 * i) + 1].raw = _mm512_permutex2var_epi32(west, high, east);
    }
    return transposed(rows);
}

HWY_INLINE void store_centre(const TileWindow& rows, Leaf& centre) {
    const TileWindow in_order = transposed(rows);
    const __m512i even =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
        const Vector upper = hn::ShiftRight<tile_generations>(in_order[2 + (2 * half)]);
        const Vector lower = hn::ShiftRight<tile_generations>(in_order[3 + (2 * half)]);
        _mm512_storeu_si512(&centre[16 * half],
                            _mm512_permutex2var_epi32(upper.raw, even, lower.raw));
    }
}

#else

constexpr std::size_t place_of(std::size_t row) {
    return ((row % vector_count) * lane_count) + (row / vector_count);
}

HWY_INLINE TileWindow load_tile(const Leaf* leaves, const Quad& tile) {
    HWY_ALIGN std::array<std::uint64_t, tile_side> words;
    for (std::size_t row = 0; row < tile_side; ++row) {
        const std::size_t west = row < leaf_side ? 0 : 2;
        words[place_of(row)] =
            leaves[tile[west]][row % leaf_side] |
            (std::uint64_t{leaves[tile[west + 1]][row % leaf_side]} << leaf_side);
    }
    TileWindow rows{};
    for (std::size_t i = 0; i < vector_count; ++i) {
        rows[i] = hn::Load(WordTag(), &words[i * lane_count]);
    }
    return rows;
}

HWY_INLINE void store_centre(const TileWindow& rows, Leaf& centre) {
    HWY_ALIGN std::array<std::uint64_t, tile_side> words;
    for (std::size_t i = 0; i < vector_count; ++i) {
        hn::Store(rows[i], WordTag(), &words[i * lane_count]);
    }
    for (std::size_t row = 0; row < leaf_side; ++row) {
        centre[row] =
            static_cast<std::uint32_t>(words[place_of(row + tile_generations)] >> tile_generations);
    }
}

#endif

} // namespace

void advance_tiles(const CompiledRule& rule, bool from_odd_generation, unsigned generations,
                   const Leaf* leaves, std::span<const Quad> tiles, Leaf* centres) {
    with_gates(rule.kind(), [&]<class Gates>() HWY_ATTR {
        const std::array gates = {Gates(rule.from(from_odd_generation)),
                                  Gates(rule.from(!from_odd_generation))};
        for (const Quad& tile : tiles) {
            TileWindow rows = load_tile(leaves, tile);
            for (unsigned done = 0; done < generations; ++done) {
                step_window<std::uint64_t>(gates[done % 2], rows);
            }
            store_centre(rows, *centres++);
        }
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

TileKernel pick_tile_kernel() {
    return VIVACE_DISPATCH(advance_tiles);
}

} // namespace vivace::detail
#endif
