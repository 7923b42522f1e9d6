#include "engine/arena/arena.hpp"

#include <cstring>
#include <utility>

#include "kernel/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/arena/arena_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/window-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace {

using Row = ArenaState::Row;
using RowTag = hn::ScalableTag<Row>;
using RowVector = hn::Vec<RowTag>;

constexpr int halo = ArenaState::halo;
constexpr int tile_side = ArenaState::tile_side;
constexpr int window_side = tile_side + (2 * halo);
constexpr int rows_per_vector = hn::MaxLanes(RowTag());
constexpr int vectors = window_side / rows_per_vector;
constexpr int planes = rows_per_vector == 1 ? 1 : vectors;
/// From the rows of one vector of a window to those of the next.
constexpr std::ptrdiff_t vector_stride = planes == 1 ? 1 : ArenaState::strip_rows / planes;

using Window = std::array<Vector, vectors>;

/// The lanes of vector `index` that hold rows of the tile itself.
constexpr int first_lane(int index) {
    return (halo - index + vectors - 1) / vectors;
}
constexpr int lanes_in_tile(int index) {
    return ((halo + tile_side - index + vectors - 1) / vectors) - first_lane(index);
}

/// For each vector of a window, the cells of the tile itself.
alignas(64) constexpr auto tile_masks = [] {
    std::array<std::array<Row, rows_per_vector>, vectors> masks{};
    for (int row = halo; row < halo + tile_side; ++row) {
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
    return (tile.x * ArenaState::strip_stride) + (tile.y * (tile_side / planes));
}

HWY_INLINE Window load_window(const Row* rows) {
    Window window{};
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i, rows += vector_stride) {
        const RowVector left = hn::LoadU(RowTag(), rows - ArenaState::strip_stride);
        const RowVector right = hn::LoadU(RowTag(), rows + ArenaState::strip_stride);
        window[i] =
            xor3(as_cells(hn::ShiftRight<tile_side>(left)),
                 as_cells(hn::ShiftLeft<tile_side>(right)), as_cells(hn::LoadU(RowTag(), rows)));
    }
    return window;
}

HWY_INLINE RowVector tile_mask(int index) {
    return hn::Load(RowTag(), tile_masks[index].data());
}

HWY_INLINE void store_tile(const Window& window, Row* rows) {
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i, rows += vector_stride) {
        const RowVector tile = hn::And(as_rows(window[i]), tile_mask(i));
#if HWY_TARGET == HWY_AVX3
        _mm512_mask_storeu_epi32(rows, low_bits(lanes_in_tile(i)) << first_lane(i), tile.raw);
#else
        alignas(64) std::array<Row, rows_per_vector> lanes;
        hn::Store(tile, RowTag(), lanes.data());
        std::memcpy(rows + first_lane(i), lanes.data() + first_lane(i),
                    sizeof(Row) * lanes_in_tile(i));
#endif
    }
}

/// A digit of `which_bytes` covers this many rows, or 4 where a lane spans more.
constexpr int rows_per_digit = vectors == 2 ? 2 : vectors == 8 ? 8 : 4;

/// Which bytes of the tile's rows have a cell set: a hexadecimal digit for each group of rows.
HWY_INLINE std::uint64_t which_bytes(const Window& window) {
    std::uint64_t digits = 0;
#if HWY_TARGET == HWY_SCALAR
    for (int row = halo; row < halo + tile_side; ++row) {
        const std::uint64_t cells = hn::GetLane(window[row]) & ArenaState::tile_bits;
        const unsigned digit = ((cells & 0xFFU) != 0 ? 1U : 0U) |
                               ((cells & 0xFFFF00U) != 0 ? 2U : 0U) |
                               ((cells >> 24U) != 0 ? 8U : 0U);
        digits |= std::uint64_t{digit} << (row / rows_per_digit * 4);
    }
#else
    RowVector any = hn::Zero(RowTag());
#pragma GCC unroll 8
    for (int i = 0; i < vectors; ++i) {
        any = hn::OrAnd(any, as_rows(window[i]), tile_mask(i));
    }
    const hn::Repartition<std::uint8_t, RowTag> bytes;
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(bytes, hn::Ne(hn::BitCast(bytes, any), hn::Zero(bytes)), bits.data());
    std::memcpy(&digits, bits.data(), bits.size());
#endif
    return digits;
}

/// For two digits: in bytes 0 to 2, whether the strip on the left, its own and the one on the right
/// see a change; in byte 3, the same as three bits. The halo is the outer half of a row's first and
/// last bytes, so their inner halves are what the neighbours see.
constexpr auto who_sees = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t digits = 1; digits < table.size(); ++digits) {
        const std::uint32_t left = (digits & 0x11U) != 0 ? 1 : 0;
        const std::uint32_t right = (digits & 0x88U) != 0 ? 1 : 0;
        table[digits] = left | 1U << 8U | right << 16U | (left | 2U | right << 2U) << 24U;
    }
    return table;
}();

/// The digits for `halo` rows from `first`.
HWY_INLINE std::size_t digits_from(std::uint64_t digits, int first) {
    return digits >> (first / rows_per_digit * 4) &
           low_bits(std::int64_t{4} * std::max(halo / rows_per_digit, 1));
}

/// Wakes the tiles whose windows hold any of the `changed` bytes of `tile`.
HWY_INLINE void wake_around(Point tile, std::uint64_t changed, std::uint64_t* awake,
                            std::uint64_t& strips) {
    std::uint64_t anywhere = changed | changed >> 32U;
    anywhere |= anywhere >> 16U;
    anywhere |= anywhere >> 8U;
    const std::uint64_t beside = who_sees[anywhere & 0xFFU];
    const std::uint64_t woken = who_sees[digits_from(changed, halo)] + (2 * beside) +
                                (4 * std::uint64_t{who_sees[digits_from(changed, tile_side)]});
#pragma GCC unroll 3
    for (int side = 0; side < 3; ++side) {
        awake[tile.x - 1 + side] |= (woken >> (8 * side) & 0xFFU) << (tile.y - 1);
    }
    strips |= beside >> 24U << (tile.x - 1);
}

/// The gates from an even generation, and from an odd one.
template <class Gates>
using GatePair = std::array<Gates, 2>;

/// Empties a set of tiles, with no branch to mispredict.
class TileQueue {
public:
    HWY_INLINE TileQueue(TileSet& tiles, ArenaState& state)
        : tiles_(tiles.tiles.data()), strips_(std::exchange(tiles.strips, 0)),
          touched_(state.touched.tiles.data()) {
        state.touched.strips |= strips_;
    }

    HWY_INLINE bool empty() const { return strips_ == 0; }
    HWY_INLINE std::uint64_t rows_seen() const { return rows_seen_; }

    /// Once empty, it gives a tile in the far corner, which is safe to load.
    HWY_INLINE Point take() {
        constexpr std::uint64_t corner = std::uint64_t{1} << (ArenaState::tiles_per_side - 2);
        const std::int64_t x = std::countr_zero(strips_ | corner);
        const std::uint64_t tiles = tiles_[x];
        touched_[x] |= tiles;
        rows_seen_ |= tiles;
        tiles_[x] = tiles & (tiles - 1);
        strips_ &= strips_ - (tiles_[x] == 0 ? 1 : 0);
        return {x, std::countr_zero(tiles | corner)};
    }

private:
    std::uint64_t* tiles_;
    std::uint64_t strips_;
    std::uint64_t* touched_;
    std::uint64_t rows_seen_ = 0;
};

template <class Gates>
HWY_INLINE Window run_window(const GatePair<Gates>& gates, Window window) {
    if constexpr (Gates::kind == Circuit::Kind::life && vectors <= 4) {
#pragma GCC unroll 4
        for (int generation = 0; generation < halo; ++generation) {
            step_window<Row>(gates[0], window);
        }
    } else {
#pragma GCC unroll 1
        for (int generation = 0; generation < halo; ++generation) {
            step_window<Row>(gates[generation % 2], window);
        }
    }
    return window;
}

/// A window's generations are one long chain of dependent gates. So the next window is loaded ahead
/// of that chain, and the last one's neighbours are woken behind it, where neither has to wait.
template <class Gates>
HWY_INLINE void run_round(const GatePair<Gates>& gates, ArenaState& state) {
    const Row* const present = state.present;
    Row* const future = state.previous;
    TileQueue queue(*state.awake, state);
    std::uint64_t* const woken = state.spare->tiles.data();
    std::uint64_t woken_strips = 0;

    Point next = queue.take();
    Window coming = load_window(present + window_of(next));
    Point last = next;
    std::uint64_t changed = 0;
    for (bool more = true; more;) {
        more = !queue.empty();
        const Point tile = std::exchange(next, queue.take());
        Window before = coming;
        coming = load_window(present + window_of(next));

        const Window after = run_window(gates, before);
        wake_around(last, changed, woken, woken_strips);
        store_tile(after, future + window_of(tile));
#pragma GCC unroll 8
        for (int i = 0; i < vectors; ++i) {
            before[i] = hn::Xor(before[i], after[i]);
        }
        changed = which_bytes(before);
        last = tile;
    }
    wake_around(last, changed, woken, woken_strips);
    state.touched_rows |= queue.rows_seen();
    state.spare->strips = woken_strips;
    std::swap(state.awake, state.spare);
    std::swap(state.present, state.previous);
}

void advance(ArenaState& state, int rounds) {
    with_gates(state.rule.kind(), [&]<class Gates>() HWY_ATTR {
        const GatePair<Gates> gates = {Gates(state.rule.from(false)), Gates(state.rule.from(true))};
        for (int round = 0; round < rounds && state.awake->strips != 0; ++round) {
            run_round(gates, state);
        }
    });
}

void mark_envelope(ArenaState& state, TileSet& occupied) {
    with_gates(state.rule.kind(), [&]<class Gates>() HWY_ATTR {
        const GatePair<Gates> gates = {Gates(state.rule.from(false)), Gates(state.rule.from(true))};
        state.touched.for_each([&](Point tile) HWY_ATTR {
            Window window = load_window(state.present + window_of(tile));
            Window envelope = window;
            for (int generation = 0; generation + 1 < halo; ++generation) {
                step_window<Row>(gates[generation % 2], window);
#pragma GCC unroll 8
                for (int i = 0; i < vectors; ++i) {
                    envelope[i] = hn::Or(envelope[i], window[i]);
                }
            }
            store_tile(envelope, state.previous + window_of(tile));
            occupied.add(tile.x, std::uint64_t{which_bytes(envelope) != 0} << tile.y);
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
