#include "engine/hash/tiles.hpp"

#include <algorithm>
#include <utility>

#include "kernel/circuit.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/hash/tiles_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t tile_side = std::size_t{2} * leaf_side;

/// A tile in each lane, so that a vector is the same row of them all.
using TileLanes = std::array<Vector, tile_side>;

#if HWY_TARGET == HWY_AVX3

/// Here one tile fits the registers, which beats leaving most of the lanes empty.
constexpr std::size_t most_tiles_alone = 5;
constexpr std::size_t vector_count = tile_side / lane_count;

using TileWindow = std::array<Vector, vector_count>;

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

HWY_INLINE void transpose_at(Vector* eight) {
    TileWindow rows;
    std::copy_n(eight, rows.size(), rows.begin());
    std::ranges::copy(transposed(rows), eight);
}

/// Vector i has rows 8i to 8i + 7.
HWY_INLINE TileWindow load_in_order(const Leaf* leaves, const Quad& tile) {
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
    return rows;
}

HWY_INLINE void store_in_order(const TileWindow& in_order, Leaf& centre) {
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

HWY_INLINE void load_lanes(const Leaf* leaves, std::span<const Quad> tiles, TileLanes& rows) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const TileWindow own = load_in_order(leaves, tiles[std::min(lane, tiles.size() - 1)]);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < vector_count; ++i) {
            rows[(i * lane_count) + lane] = own[i];
        }
    }
    for (std::size_t first = 0; first < tile_side; first += lane_count) {
        transpose_at(&rows[first]);
    }
}

HWY_INLINE void store_lanes(TileLanes& rows, std::span<Leaf> centres) {
    for (std::size_t first = tile_generations; first < tile_side - tile_generations;
         first += lane_count) {
        transpose_at(&rows[first]);
    }
    for (std::size_t lane = 0; lane < centres.size(); ++lane) {
        TileWindow own;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < vector_count; ++i) {
            own[i] = rows[(i * lane_count) + lane];
        }
        store_in_order(own, centres[lane]);
    }
}

#elif HWY_TARGET == HWY_AVX2

constexpr std::size_t most_tiles_alone = 0;

using RowTag = hn::Repartition<std::uint32_t, WordTag>;

/// Transposes 4 x 4 words.
HWY_INLINE void transpose(std::array<Vector, 4>& four) {
    const WordTag tag;
    const std::array pairs = {
        hn::InterleaveLower(tag, four[0], four[1]), hn::InterleaveUpper(tag, four[0], four[1]),
        hn::InterleaveLower(tag, four[2], four[3]), hn::InterleaveUpper(tag, four[2], four[3])};
    four = {hn::ConcatLowerLower(tag, pairs[2], pairs[0]),
            hn::ConcatLowerLower(tag, pairs[3], pairs[1]),
            hn::ConcatUpperUpper(tag, pairs[2], pairs[0]),
            hn::ConcatUpperUpper(tag, pairs[3], pairs[1])};
}

/// A word of a leaf is two of its rows.
HWY_INLINE void load_lanes(const Leaf* leaves, std::span<const Quad> tiles, TileLanes& rows) {
    for (std::size_t row = 0; row < tile_side; row += 8) {
        std::array<std::array<Vector, 4>, 2> halves{};
#pragma GCC unroll 8
        for (std::size_t i = 0; i < 8; ++i) {
            const Quad& tile = tiles[std::min(i % 4, tiles.size() - 1)];
            const Leaf& leaf = leaves[tile[(row / leaf_side * 2) + (i / 4)]];
            halves[i / 4][i % 4] =
                hn::BitCast(WordTag(), hn::LoadU(RowTag(), &leaf[row % leaf_side]));
        }
        auto& [west, east] = halves;
        transpose(west);
        transpose(east);
        const auto joined = [](Vector high, Vector low) HWY_ATTR {
            return hn::BitCast(
                WordTag(), hn::OddEven(hn::BitCast(RowTag(), high), hn::BitCast(RowTag(), low)));
        };
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            rows[row + (2 * i)] = joined(hn::ShiftLeft<leaf_side>(east[i]), west[i]);
            rows[row + (2 * i) + 1] = joined(east[i], hn::ShiftRight<leaf_side>(west[i]));
        }
    }
}

HWY_INLINE void store_lanes(TileLanes& rows, std::span<Leaf> centres) {
    for (std::size_t row = 0; row < leaf_side; row += 8) {
        std::array<Vector, 4> four{};
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
            const Vector* const two = &rows[tile_generations + row + (2 * i)];
            four[i] = select_bits(broadcast(0xFFFFFFFF), hn::ShiftRight<tile_generations>(two[0]),
                                  hn::ShiftLeft<tile_generations>(two[1]));
        }
        transpose(four);
        for (std::size_t lane = 0; lane < centres.size(); ++lane) {
            hn::StoreU(hn::BitCast(RowTag(), four[lane]), RowTag(), &centres[lane][row]);
        }
    }
}

#else

constexpr std::size_t most_tiles_alone = 0;

HWY_INLINE std::uint64_t row_of(const Leaf* leaves, const Quad& tile, std::size_t row) {
    const std::size_t west = row < leaf_side ? 0 : 2;
    return leaves[tile[west]][row % leaf_side] |
           (std::uint64_t{leaves[tile[west + 1]][row % leaf_side]} << leaf_side);
}

HWY_INLINE void load_lanes(const Leaf* leaves, std::span<const Quad> tiles, TileLanes& rows) {
    HWY_ALIGN std::array<std::uint64_t, tile_side * lane_count> words;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const Quad tile = tiles[std::min(lane, tiles.size() - 1)];
        for (std::size_t row = 0; row < tile_side; ++row) {
            words[(row * lane_count) + lane] = row_of(leaves, tile, row);
        }
    }
    for (std::size_t row = 0; row < tile_side; ++row) {
        rows[row] = hn::Load(WordTag(), &words[row * lane_count]);
    }
}

HWY_INLINE void store_lanes(TileLanes& rows, std::span<Leaf> centres) {
    HWY_ALIGN std::array<std::uint64_t, lane_count> words;
    for (std::size_t row = 0; row < leaf_side; ++row) {
        hn::Store(rows[row + tile_generations], WordTag(), words.data());
        for (std::size_t lane = 0; lane < centres.size(); ++lane) {
            centres[lane][row] = static_cast<std::uint32_t>(words[lane] >> tile_generations);
        }
    }
}

#endif

} // namespace

void advance_tiles(const CompiledRule& rule, bool from_odd_generation, unsigned generations,
                   const Leaf* leaves, std::span<const Quad> tiles, Leaf* centres) {
    rule.count(static_cast<std::int64_t>(tiles.size() * generations * tile_side / lane_count));
    with_best_gates(rule, [&]<class Gates>() HWY_ATTR {
        const std::array gates = {Gates(rule.from(from_odd_generation)),
                                  Gates(rule.from(!from_odd_generation))};
        while (tiles.size() > most_tiles_alone) {
            const std::size_t count = std::min<std::size_t>(tiles.size(), lane_count);
            RowRoom<tile_side> room;
            TileLanes& rows = room.rows;
            load_lanes(leaves, tiles.first(count), rows);
            for (unsigned done = 0; done < generations; ++done) {
                const std::size_t margin = tile_generations - generations + done + 1;
                step_rows(gates[done % 2], &rows[margin - 1], tile_side - (2 * margin));
            }
            store_lanes(rows, {std::exchange(centres, centres + count), count});
            tiles = tiles.subspan(count);
        }
#if HWY_TARGET == HWY_AVX3
        for (const Quad& tile : tiles) {
            TileWindow rows = transposed(load_in_order(leaves, tile));
            for (unsigned done = 0; done < generations; ++done) {
                step_window<std::uint64_t>(gates[done % 2], rows);
            }
            store_in_order(transposed(rows), *centres++);
        }
#endif
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
vivace::detail::TileAdvancer vivace::detail::two_state_advancer(const Rule& rule) {
    return std::bind_front(VIVACE_DISPATCH(advance_tiles), CompiledRule(TwoStateRule(rule)));
}
#endif
