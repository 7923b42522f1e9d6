#include "engine/arena/arena_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernel/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/arena/arena_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace {

using Row = ArenaState::Row;
using RowTag = hn::ScalableTag<Row>;
using RowVector = hn::Vec<RowTag>;

constexpr int halo = ArenaState::halo;
/// The side of what a round leaves right of a window: its three tiles.
constexpr int inner_side = ArenaState::tile_width;
constexpr int window_side = inner_side + (2 * halo);
constexpr std::uint64_t tiles_of_window = 0b111;
constexpr int rows_per_vector = hn::MaxLanes(RowTag());
constexpr int vectors = window_side / rows_per_vector;
constexpr int planes = rows_per_vector == 1 ? 1 : vectors;
/// From the rows of one vector of a window to those of the next.
constexpr std::ptrdiff_t vector_stride = planes == 1 ? 1 : ArenaState::strip_rows / planes;

using Window = std::array<Vector, vectors>;

/// The lanes of vector `index` that hold rows of its tiles.
constexpr int first_lane(int index) {
    return (halo - index + vectors - 1) / vectors;
}
constexpr int lanes_in_tile(int index) {
    return ((halo + inner_side - index + vectors - 1) / vectors) - first_lane(index);
}

/// For each vector of a window, the cells of its tiles.
alignas(64) constexpr auto tile_masks = [] {
    std::array<std::array<Row, rows_per_vector>, vectors> masks{};
    for (int row = halo; row < halo + inner_side; ++row) {
        masks[row % vectors][row / vectors] = ArenaState::tile_bits;
    }
    return masks;
}();

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Vector as_cells(RowVector rows) {
    return hn::PromoteTo(WordTag(), rows);
}
HWY_INLINE RowVector as_rows(Vector cells) {
    return hn::TruncateTo(RowTag(), cells);
}

#else

HWY_INLINE Vector as_cells(RowVector rows) {
    return hn::BitCast(WordTag(), rows);
}
HWY_INLINE RowVector as_rows(Vector cells) {
    return hn::BitCast(RowTag(), cells);
}

#endif

HWY_INLINE std::ptrdiff_t window_of(Point tile) {
    return (tile.x * ArenaState::strip_stride) + (tile.y * (ArenaState::tile_height / planes));
}

HWY_INLINE Window load_window(const Row* rows) {
    Window window{};
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i, rows += vector_stride) {
        const RowVector left = hn::LoadU(RowTag(), rows - ArenaState::strip_stride);
        const RowVector right = hn::LoadU(RowTag(), rows + ArenaState::strip_stride);
        window[i] =
            xor3(as_cells(hn::ShiftRight<inner_side>(left)),
                 as_cells(hn::ShiftLeft<inner_side>(right)), as_cells(hn::LoadU(RowTag(), rows)));
    }
    return window;
}

HWY_INLINE RowVector tile_mask(int index) {
    return hn::Load(RowTag(), tile_masks[index].data());
}

HWY_INLINE void store_tiles(const Window& window, Row* rows) {
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i, rows += vector_stride) {
        const RowVector tile = hn::And(as_rows(window[i]), tile_mask(i));
#if HWY_TARGET == HWY_AVX3
        _mm512_mask_storeu_epi32(rows, ((1U << lanes_in_tile(i)) - 1) << first_lane(i), tile.raw);
#else
        alignas(64) std::array<Row, rows_per_vector> lanes;
        hn::Store(tile, RowTag(), lanes.data());
        std::memcpy(rows + first_lane(i), lanes.data() + first_lane(i),
                    sizeof(Row) * lanes_in_tile(i));
#endif
    }
}

/// Bit q says whether rows 4q to 4q + 3 of the window have a cell in `columns`.
HWY_INLINE std::size_t which_rows(const Window& window, Row columns) {
    const auto any_of = [&](int first, int count) HWY_ATTR {
        Vector any = window[first];
#pragma GCC unroll 4
        for (int i = 1; i < count; ++i) {
            any = hn::Or(any, window[first + i]);
        }
        return any;
    };
#if HWY_TARGET == HWY_AVX3
    return _mm512_test_epi64_mask(any_of(0, 2).raw, hn::Set(RowTag(), columns).raw);
#else
    // A lane of four vectors in a row holds four rows in a row.
    std::size_t rows = 0;
#pragma GCC unroll 8
    for (int i = 0; i < vectors; i += 4) {
        const RowVector cells = hn::And(as_rows(any_of(i, 4)), hn::Set(RowTag(), columns));
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(RowTag(), hn::Ne(cells, hn::Zero(RowTag())), bits.data());
        std::size_t lanes = bits[0];
        if constexpr (vectors == 8) {
            lanes = (lanes | lanes << 2U) & 0x33U;
            lanes = (lanes | lanes << 1U) & 0x55U;
        }
        rows |= lanes << (i / 4);
    }
    return rows;
#endif
}

/// For each answer of `which_rows`, the tiles within `reach` of those of its rows that lie in the
/// window's tiles. Bit 0 is the tile above the window's first.
template <int reach>
constexpr auto tiles_near = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned rows = 0; rows < table.size(); ++rows) {
        for (int y = 0; y < inner_side; ++y) {
            if ((rows >> ((y + halo) / 4) & 1U) != 0) {
                table[rows] |= 1U << (1 + ((y + reach) >> 3)) | 1U << (1 + ((y - reach) >> 3));
            }
        }
    }
    return table;
}();

/// The rows of a window with changes that the strip on the left, its own and the one on the right
/// can see.
using Changes = std::array<std::size_t, 3>;

HWY_INLINE Changes changes_between(Window before, const Window& after) {
    constexpr Row leftmost = ((1U << halo) - 1) << halo;
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i) {
        before[i] = hn::Xor(before[i], after[i]);
    }
    return {which_rows(before, leftmost), which_rows(before, ArenaState::tile_bits),
            which_rows(before, leftmost << (inner_side - halo))};
}

HWY_INLINE void wake_around(Point tile, const Changes& changes, TileSet& awake) {
    const std::size_t above = tile.y - 1;
    if (HWY_UNLIKELY(above % 64 > 64 - 5)) {
        for (int side = 0; side < 3; ++side) {
            awake.add({tile.x - 1 + side, tile.y - 1}, tiles_near<halo>[changes[side]]);
        }
        return;
    }
    TileSet::Band& band = awake.bands[above / 64];
    std::uint64_t used = 0;
#pragma GCC unroll 3
    for (int side = 0; side < 3; ++side) {
        const std::uint64_t tiles = tiles_near<halo>[changes[side]];
        band.tiles[tile.x - 1 + side] |= tiles << (above % 64);
        used |= std::uint64_t{tiles != 0} << side;
    }
    band.used |= used << (tile.x - 1);
}

/// Each generation waits for the one before, so Life is quicker with the fewest gates on AMD's CPUs
/// too.
template <class Gates>
using QuickestGates =
    std::conditional_t<Gates::kind == Circuit::Kind::life && HWY_TARGET == HWY_AVX3,
                       LifeGates<Wiring::ternary>, Gates>;

/// The gates from an even generation, and from an odd one.
template <class Gates>
using GatePair = std::array<Gates, 2>;

/// A window, by its first tile: from the lowest bit, y in 8 bits, x in 8, and the arena's index.
using WindowName = std::uint32_t;
/// How many windows go through the gates side by side. Narrower vectors leave no registers for
/// that, and give a single window enough independent work.
constexpr int abreast = vectors == 2 ? 2 : 1;

HWY_INLINE Point tile_named(WindowName name) {
    return {name >> 8U & 255U, name & 255U};
}

/// Moves the tiles that are awake to windows at `end`, and returns the list's new end.
HWY_INLINE WindowName* list_awake(ArenaState& state, WindowName index, WindowName* end) {
    constexpr std::uint64_t last_tile = std::uint64_t{1} << 63U;
#pragma GCC unroll 1
    for (WindowName band = 0; band < state.awake.bands.size(); ++band) {
        TileSet::Band& awake = state.awake.bands[band];
        if (awake.used == 0) {
            continue;
        }
        TileSet::Band& touched = state.touched.bands[band];
        touched.used |= awake.used;
        std::uint64_t rows = 0;
        for (std::uint64_t used = std::exchange(awake.used, 0); used != 0; used &= used - 1) {
            const WindowName x = std::countr_zero(used);
            std::uint64_t tiles = std::exchange(awake.tiles[x], 0);
            touched.tiles[x] |= tiles;
            rows |= tiles;
            // Few strips need more than one turn, so there is seldom a branch to mispredict.
            do {
#pragma GCC unroll 4
                for (int i = 0; i < 2; ++i) {
                    *end =
                        (index << 16U | x << 8U | band * 64) + std::countr_zero(tiles | last_tile);
                    end += tiles != 0 ? 1 : 0;
                    tiles &= ~((tiles & -tiles) * tiles_of_window);
                }
            } while (tiles != 0);
        }
        state.touched_rows[band] |= rows;
    }
    return end;
}

template <class Gates>
HWY_INLINE void run_windows(const GatePair<Gates>& gates, std::array<Window, abreast>& windows) {
    const auto step_all = [&](const Gates& of_generation) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (Window& window : windows) {
            step_window<Row>(of_generation, window);
        }
    };
    if constexpr (Gates::kind == Circuit::Kind::life && vectors <= 4) {
#pragma GCC unroll 4
        for (int generation = 0; generation < halo; ++generation) {
            step_all(gates[0]);
        }
    } else {
#pragma GCC unroll 1
        for (int generation = 0; generation < halo; ++generation) {
            step_all(gates[generation % 2]);
        }
    }
}

/// The next windows are loaded ahead of the chains of gates, and the last ones' neighbours are
/// woken behind them, where neither has to wait. So names beyond `end` are read too.
template <class Gates>
HWY_INLINE void run_list(const GatePair<Gates>& gates, ArenaState* const* states,
                         const WindowName* names, const WindowName* end) {
    std::array<Window, abreast> coming{};
    std::array<Changes, abreast> changes{};
    const auto load = [&](const WindowName* from) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (int i = 0; i < abreast; ++i) {
            coming[i] =
                load_window(states[from[i] >> 16U]->present + window_of(tile_named(from[i])));
        }
    };
    const auto wake = [&](const WindowName* from) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (int i = 0; i < abreast; ++i) {
            wake_around(tile_named(from[i]), changes[i], states[from[i] >> 16U]->awake);
        }
    };

    load(names);
    const WindowName* last = names;
    for (; names < end; last = std::exchange(names, names + abreast)) {
        const std::array<Window, abreast> before = coming;
        std::array<Window, abreast> after = before;
        load(names + abreast);
        run_windows(gates, after);
        wake(last);
#pragma GCC unroll 4
        for (int i = 0; i < abreast; ++i) {
            store_tiles(after[i],
                        states[names[i] >> 16U]->previous + window_of(tile_named(names[i])));
            changes[i] = changes_between(before[i], after[i]);
        }
    }
    wake(last);
}

void advance(const CompiledRule& rule, std::span<ArenaState* const> states, int rounds) {
    constexpr std::size_t most_windows =
        std::size_t{ArenaState::most_together} * TileSet::strips * 3 * 22; // 3 bands of 22 windows.
    constexpr std::int64_t usual_windows = 4; // In a round of one soup.
    rule.count(usual_windows * std::ssize(states) * rounds * halo * vectors);
    with_best_gates(rule, [&]<class UsualGates>() HWY_ATTR {
        using Gates = QuickestGates<UsualGates>;
        const GatePair<Gates> gates = {Gates(rule.from(false)), Gates(rule.from(true))};
        std::array<WindowName, most_windows> names;
        for (int round = 0; round < rounds; ++round) {
            WindowName* end = names.data();
            for (WindowName index = 0; index < states.size(); ++index) {
                end = list_awake(*states[index], index, end);
            }
            if (end == names.data()) {
                return;
            }
            // Running a window twice does no harm, so the last one fills up its group.
            std::fill_n(end, 2 * abreast, end[-1]);
            run_list(gates, states.data(), names.data(), end);
            for (ArenaState* const state : states) {
                std::swap(state->present, state->previous);
            }
        }
    });
}

void mark_envelope(const CompiledRule& rule, ArenaState& state, TileSet& occupied) {
    with_best_gates(rule, [&]<class Gates>() HWY_ATTR {
        const GatePair<Gates> gates = {Gates(rule.from(false)), Gates(rule.from(true))};
        state.touched.for_each_word([&](Point top, std::uint64_t tiles) HWY_ATTR {
            for (; tiles != 0; tiles &= ~((tiles & -tiles) * tiles_of_window)) {
                const Point tile{top.x, top.y + std::countr_zero(tiles)};
                Window window = load_window(state.present + window_of(tile));
                Window envelope = window;
                for (int generation = 0; generation + 1 < halo; ++generation) {
                    step_window<Row>(gates[generation % 2], window);
#pragma GCC unroll 8
                    for (int i = 0; i < vectors; ++i) {
                        envelope[i] = hn::Or(envelope[i], window[i]);
                    }
                }
                store_tiles(envelope, state.previous + window_of(tile));
                occupied.add(tile,
                             tiles_near<0>[which_rows(envelope, ArenaState::tile_bits)] >> 1U);
            }
        });
    });
}

} // namespace

ArenaKernel arena_kernel() {
    return {planes, advance, mark_envelope};
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

ArenaKernel pick_arena_kernel() {
    return VIVACE_DISPATCH(arena_kernel)();
}

} // namespace vivace::detail
#endif
