#include "engine/sparse/kernel.hpp"

#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernel/targets.hpp"

#define HWY_TARGET_INCLUDE "engine/sparse/kernel_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/sparse/lanes-inl.h"
#include "kernel/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE::lanes {
namespace {

using namespace sparse;

using Windows = std::array<Vector, window_side>;

/// The tiles whose windows are computed together, by link and lane.
struct Batch {
    alignas(sizeof(Vector)) std::array<PerLane, 4> tiles;
    std::array<Offsets, 4> rows;
};

/// The steps of a batch are kept apart, or the compiler spends registers on carrying addresses.
HWY_NOINLINE void fill_batch(const Links* links, std::span<const TileIndex> tiles, Batch& batch) {
    const std::size_t last = tiles.size() - 1;
    const std::array<Vector, 4> linked = load_links(
        [=](std::size_t lane) -> const Links& { return links[tiles[std::min(lane, last)]]; });
#pragma GCC unroll 4
    for (std::size_t link = 0; link < linked.size(); ++link) {
        std::memcpy(batch.tiles[link].data(), &linked[link].raw, sizeof(PerLane));
        batch.rows[link].point_at(linked[link]);
    }
}

/// Fills a strip's depth of the windows from two tiles side by side, starting at their row `first`.
template <Phase from>
HWY_INLINE void gather_rows(const TileCells* source, const Offsets& own, const Offsets& beside,
                            std::size_t first, Vector* windows) {
    for (std::size_t row = 0; row < strip; row += chunk_rows) {
        Square square{};
#pragma GCC unroll 8
        for (std::size_t i = 0; i < chunk_rows; ++i) {
            const Vector most = load_chunks(source, own, i, first + row);
            const Vector rest = load_chunks(source, beside, i, first + row);
            if constexpr (from == 0) {
                square[i] = and_xor(hn::ShiftLeft<tile_side>(rest), every_row(~whole_row), most);
            } else {
                square[i] = and_xor(hn::ShiftRight<strip_start(1)>(rest),
                                    every_row(strip_columns(0)), hn::ShiftLeft<strip>(most));
            }
        }
        transpose(square);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < chunk_rows; ++i) {
            windows[row + i] = square[i];
        }
    }
}

template <Phase from>
HWY_NOINLINE void gather(const TileCells* source, const Batch& batch, Windows& windows) {
    const auto& [beside, over_or_under, diagonal, own] = batch.rows;
#pragma GCC unroll 1
    for (std::size_t y = 0; y < window_side; y += strip) {
        const std::size_t row = y - (std::size_t{from} * strip);
        const bool is_own = row < tile_side;
        gather_rows<from>(source, is_own ? own : over_or_under, is_own ? beside : diagonal,
                          is_own ? row : strip_start(from), &windows[y]);
    }
}

/// Each generation needs one row fewer at either end.
template <class Gates>
HWY_NOINLINE void evolve(const Stride& stride, const Windows* habitable, Windows& windows) {
    bool odd = stride.from_odd_generation;
#pragma GCC unroll 1
    for (int margin = full_stride - stride.generations + 1; margin <= full_stride; ++margin) {
        step_rows(Gates(stride.rule->from(std::exchange(odd, !odd))), &windows[margin - 1],
                  window_side - (2 * margin));
        for (int y = margin; habitable != nullptr && y < window_side - margin; ++y) {
            windows[y] = hn::And(windows[y], (*habitable)[y]);
        }
    }
}

HWY_INLINE void draw_fences(std::span<const Fence> fences, Windows& habitable) {
    PerLane columns{};
    PerLane rows{};
    for (std::size_t lane = 0; lane < fences.size(); ++lane) {
        columns[lane] = fences[lane].columns;
        rows[lane] = fences[lane].rows;
    }
    for (int y = 0; y < window_side; ++y) {
        PerLane row;
        for (std::size_t lane = 0; lane < batch_size; ++lane) {
            row[lane] = columns[lane] & (0U - ((rows[lane] >> y) & 1U));
        }
        std::memcpy(&habitable[y].raw, row.data(), sizeof(row));
    }
}

HWY_INLINE void compute(const PassArrays& arrays, const Stride& stride, const Batch& batch,
                        const Windows* habitable, Windows& windows) {
    (arrays.from == 0 ? gather<0> : gather<1>)(arrays.source, batch, windows);
    with_best_gates(*stride.rule,
                    [&]<class Gates>() HWY_ATTR { evolve<Gates>(stride, habitable, windows); });
}

/// Stores `count` rows of the windows' middles from row `first`, and adds what that alters to
/// `changed`.
template <std::size_t first, std::size_t count>
HWY_INLINE void store_rows(const Windows& windows, TileCells* target, const Offsets& tiles,
                           Square& changed) {
#pragma GCC unroll 2
    for (std::size_t row = first; row < first + count; row += chunk_rows) {
        Square square{};
#pragma GCC unroll 8
        for (std::size_t i = 0; i < chunk_rows; ++i) {
            square[i] = hn::And(hn::ShiftRight<full_stride>(windows[full_stride + row + i]),
                                every_row(whole_row));
        }
        transpose(square);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < chunk_rows; ++i) {
            changed[i] = or_xor(changed[i], square[i], load_chunks(target, tiles, i, row));
            store_chunks(square[i], target, tiles, i, row);
        }
    }
}

/// The columns of each lane's tile in which a cell changed: in any row, and in those of the strip.
struct Changes {
    PerLane anywhere;
    PerLane in_strip;
};

HWY_INLINE void merge_rows(const Square& square, PerLane& merged) {
    const Vector any = union_of_rows(square);
    std::memcpy(merged.data(), &any.raw, sizeof(merged));
}

template <Phase to>
HWY_NOINLINE void scatter(const Windows& windows, TileCells* target, const Offsets& tiles,
                          Changes& changes) {
    Square changed{};
    changed.fill(zero_vector());
    store_rows<strip_start(to), strip>(windows, target, tiles, changed);
    merge_rows(changed, changes.in_strip);
    store_rows<to == 0 ? strip : 0, tile_side - strip>(windows, target, tiles, changed);
    merge_rows(changed, changes.anywhere);
}

using IndexTag = hn::ScalableTag<TileIndex>;

HWY_INLINE std::size_t bits_of(hn::Mask<IndexTag> mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(IndexTag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

/// Appends the chosen `tiles` to `list`, and may write a whole vector to do so.
HWY_INLINE void append_if(hn::Mask<IndexTag> chosen, hn::Vec<IndexTag> tiles, TileIndex* list,
                          std::size_t& count) {
    const IndexTag tag;
#if HWY_TARGET != HWY_AVX3 && HWY_TARGET != HWY_SCALAR
    // With no instruction for it, Highway's `Compress` copies a table to the stack at every call.
    static constexpr auto places_of_bits = [] {
        std::array<std::array<std::uint8_t, 8>, 256> places{};
        for (unsigned bits = 0; bits < places.size(); ++bits) {
            for (unsigned left = bits, found = 0; left != 0; left &= left - 1) {
                places[bits][found++] = std::countr_zero(left);
            }
        }
        return places;
    }();
    const auto order =
        hn::LoadU(hn::Rebind<std::uint8_t, IndexTag>(), places_of_bits[bits_of(chosen)].data());
    hn::StoreU(hn::TableLookupLanes(tiles, hn::IndicesFromVec(tag, hn::PromoteTo(tag, order))), tag,
               list + count);
#else
    hn::StoreU(hn::Compress(tiles, chosen), tag, list + count);
#endif
    count += hn::CountTrue(tag, chosen);
}

/// Whether a tile wakes cannot be predicted, so the tiles to wake are listed without branches.
class WakeList {
public:
    explicit WakeList(const WakeFlags& flags) : flags_(flags) {}

    HWY_INLINE void add(const Batch& batch, const Changes& changes, Row strip_mask,
                        std::vector<MissingTile>& missing) {
        const IndexTag tag;
        const auto zero = hn::Zero(tag);
        for (std::size_t lane = 0; lane < batch_size; lane += hn::Lanes(tag)) {
            const auto anywhere = hn::LoadU(tag, &changes.anywhere[lane]);
            const auto in_strip = hn::LoadU(tag, &changes.in_strip[lane]);
            append_if(hn::Ne(anywhere, zero), hn::LoadU(tag, &batch.tiles[own_link][lane]),
                      tiles_.data(), count_);
            const std::array read = {hn::And(anywhere, hn::Set(tag, strip_mask)), in_strip,
                                     hn::And(in_strip, hn::Set(tag, strip_mask))};
#pragma GCC unroll 3
            for (unsigned link = 0; link < read.size(); ++link) {
                const auto wanted = hn::Ne(read[link], zero);
                const auto neighbours = hn::LoadU(tag, &batch.tiles[link][lane]);
                append_if(wanted, neighbours, tiles_.data(), count_);
                std::size_t absent = bits_of(hn::And(wanted, hn::Eq(neighbours, zero)));
                for (; HWY_UNLIKELY(absent != 0); absent &= absent - 1) {
                    missing.push_back(
                        {batch.tiles[own_link][lane + std::countr_zero(absent)], link});
                }
            }
        }
        if (count_ > tiles_.size() - (4 * batch_size)) {
            flush();
        }
    }

    HWY_NOINLINE void flush() {
        const WakeFlags flags = flags_;
        const std::span tiles(tiles_.data(), std::exchange(count_, 0));
#pragma GCC unroll 4
        for (const TileIndex tile : tiles) {
            WakeFlags::raise(flags.awake[tile]);
        }
        for (std::size_t i = 0; flags.stirred != nullptr && i < tiles.size(); ++i) {
            flags.stir(tiles[i]);
        }
    }

private:
    WakeFlags flags_;
    std::size_t count_ = 0;
    std::array<TileIndex, 512> tiles_;
};

} // namespace

void advance_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   std::vector<MissingTile>& missing) {
    if (tiles.empty()) {
        return;
    }
    stride.rule->count(static_cast<std::int64_t>(1 + (tiles.size() / batch_size)) *
                       stride.generations * window_side);
    RowRoom<window_side> room;
    Changes changes;
    WakeList wakes(arrays.flags);
    // Filling one batch ahead hides the wait for its links.
    std::array<Batch, 2> batches;
    fill_batch(arrays.links, tiles, batches[0]);
    for (std::size_t turn = 0; !tiles.empty(); turn ^= 1U) {
        const Batch& batch = batches[turn];
        tiles = tiles.subspan(std::min(batch_size, tiles.size()));
        if (!tiles.empty()) {
            fill_batch(arrays.links, tiles, batches[turn ^ 1U]);
        }
        compute(arrays, stride, batch, nullptr, room.rows);
        (arrays.from == 0 ? scatter<1> : scatter<0>)(room.rows, arrays.target, batch.rows[own_link],
                                                     changes);
        wakes.add(batch, changes, strip_columns(1 - arrays.from), missing);
    }
    wakes.flush();
}

void preview_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   const Fence* fences, TileCells* results) {
    Windows windows{};
    Changes changes;
    Windows habitable{};
    Batch batch;
    PerLane counting;
    std::iota(counting.begin(), counting.end(), 0);
    Vector lane_numbers = zero_vector();
    std::memcpy(&lane_numbers.raw, counting.data(), sizeof(counting));
    Offsets in_order;
    in_order.point_at(lane_numbers);
    for (std::size_t first = 0; first < tiles.size(); first += batch_size) {
        fill_batch(arrays.links, tiles.subspan(first), batch);
        if (fences != nullptr) {
            draw_fences({fences + first, std::min(batch_size, tiles.size() - first)}, habitable);
        }
        compute(arrays, stride, batch, fences != nullptr ? &habitable : nullptr, windows);
        scatter<0>(windows, results + first, in_order, changes);
    }
}

std::size_t list_awake(const WakeFlags& flags, TileIndex end, TileIndex* list) {
    const IndexTag indices;
    const hn::Rebind<std::uint8_t, IndexTag> bytes;
    const std::uint8_t* const awake = flags.awake;
    flags.awake[0] = 0;
    std::size_t count = 0;
    for (std::size_t start = 0; start < end; start += WakeFlags::block) {
        if (std::exchange(flags.stirred[start / WakeFlags::block], 0) == 0) {
            continue;
        }
        const std::size_t stop = std::min<std::size_t>(start + WakeFlags::block, end);
        auto tiles = hn::Iota(indices, start);
        for (std::size_t first = start; first < stop; first += hn::Lanes(indices)) {
            const auto raised =
                hn::Ne(hn::PromoteTo(indices, hn::LoadU(bytes, awake + first)), hn::Zero(indices));
            append_if(raised, tiles, list, count);
            tiles = hn::Add(tiles, hn::Set(indices, hn::Lanes(indices)));
        }
        std::memset(flags.awake + start, 0, WakeFlags::block);
    }
    return count;
}

std::int64_t recount_tiles(const TileCells* cells, std::span<const TileIndex> tiles,
                           std::uint16_t* counts) {
    std::int64_t rise = 0;
    for (const TileIndex tile : tiles) {
        std::size_t count = 0;
#pragma GCC unroll 12
        for (int y = 0; y < tile_side; y += 2) {
            std::uint64_t pair = 0;
            std::memcpy(&pair, &cells[tile][y], sizeof(pair));
            count += hwy::PopCount(pair);
        }
        rise -= counts[tile];
        counts[tile] = static_cast<std::uint16_t>(count);
        rise += counts[tile];
    }
    return rise;
}

} // namespace vivace::detail::HWY_NAMESPACE::lanes
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail::sparse {

void advance_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   std::vector<MissingTile>& missing) {
    VIVACE_DISPATCH(lanes::advance_tiles)(arrays, stride, tiles, missing);
}

void preview_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   const Fence* fences, TileCells* results) {
    VIVACE_DISPATCH(lanes::preview_tiles)(arrays, stride, tiles, fences, results);
}

std::size_t list_awake(const WakeFlags& flags, TileIndex end, TileIndex* list) {
    return VIVACE_DISPATCH(lanes::list_awake)(flags, end, list);
}

std::int64_t recount_tiles(const TileCells* cells, std::span<const TileIndex> tiles,
                           std::uint16_t* counts) {
    return VIVACE_DISPATCH(lanes::recount_tiles)(cells, tiles, counts);
}

} // namespace vivace::detail::sparse
#endif
