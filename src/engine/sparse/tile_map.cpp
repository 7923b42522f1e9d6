#include "engine/sparse/tile_map.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/system/memory.hpp"
#include "pattern/tree/node_store.hpp"

namespace vivace::detail::sparse {
namespace {

/// A tile's entries in the arrays, and up to 8 slots of the index. The leaf is for the copy of the
/// cells that a snapshot makes, or else for an array's second copy while it grows.
constexpr std::uint64_t budget_per_tile = (2 * (sizeof(TileCells) + sizeof(Links))) +
                                          sizeof(Point) + ((1 + 8) * sizeof(TileIndex)) +
                                          sizeof(Leaf);
constexpr std::size_t first_capacity = 64;
constexpr std::uint64_t most_tiles_indexed = std::uint64_t{1} << 31U;

template <class T>
void enlarge(Pages& array, std::size_t used, std::size_t capacity) {
    Pages larger(capacity * sizeof(T));
    if (array.size() != 0) {
        std::memcpy(larger.as<T>(), array.as<T>(), used * sizeof(T));
    }
    array = std::move(larger);
}

} // namespace

TileMap::TileMap(std::uint64_t memory, bool is_for_trail)
    : memory_(memory), is_for_trail_(is_for_trail),
      most_tiles_(std::clamp<std::uint64_t>(memory / (is_for_trail ? 2 : 1) / budget_per_tile, 2,
                                            most_tiles_indexed)) {
    grow();
}

void TileMap::require_room(double tiles) const {
    if (tiles >= static_cast<double>(most_tiles_)) {
        refuse_over_limit(is_for_trail_ ? "this envelope" : "this pattern on the sparse engine",
                          std::nullopt, memory_,
                          is_for_trail_ ? "ask for fewer generations"
                                        : "set the `engine` option to auto");
    }
}

void TileMap::reserve(std::size_t more_tiles) {
    while (end_ + more_tiles > capacity_) {
        grow();
    }
}

PassArrays TileMap::arrays(Phase from) const {
    return {from, rows_[from].as<TileCells>(), rows_[1 - from].as<TileCells>(),
            links_[from].as<Links>(), flags()};
}

TileIndex& TileMap::slot(Point place) const {
    const std::uint64_t hash = (static_cast<std::uint64_t>(place.x) * 0x9E3779B97F4A7C15U) +
                               (static_cast<std::uint64_t>(place.y) * 0xC2B2AE3D27D4EB4FU);
    const std::size_t mask = (std::size_t{1} << index_bits_) - 1;
    // The second round keeps a line of tiles, at whatever slope, from piling up.
    std::size_t position = ((hash ^ (hash >> 32U)) * 0xD6E8FEB86659FD93U) >> (64 - index_bits_);
    auto* const slots = index_.as<TileIndex>();
    while (slots[position] != 0 && this->place(slots[position]) != place) {
        position = (position + 1) & mask;
    }
    return slots[position];
}

void TileMap::rebuild_index() {
    std::memset(index_.as<TileIndex>(), 0, sizeof(TileIndex) << index_bits_);
    for (TileIndex tile = 1; tile < end_; ++tile) {
        slot(place(tile)) = tile;
    }
}

void TileMap::grow() {
    require_room(static_cast<double>(capacity_));
    const std::size_t capacity = std::min(std::max(2 * capacity_, first_capacity), most_tiles_);
    const std::size_t blocks = WakeFlags::blocks_for(capacity);
    for (const Phase phase : {0, 1}) {
        enlarge<TileCells>(rows_[phase], end_, capacity);
        enlarge<Links>(links_[phase], end_, capacity);
    }
    enlarge<Point>(places_, end_, capacity);
    enlarge<std::uint8_t>(awake_, end_, blocks * WakeFlags::block);
    enlarge<std::uint8_t>(stirred_, WakeFlags::blocks_for(end_), blocks);
    awake_list_ = Pages(blocks * WakeFlags::block * sizeof(TileIndex));
    const auto bits = static_cast<int>(std::bit_width((4 * capacity) - 1));
    index_ = Pages(sizeof(TileIndex) << bits);
    index_bits_ = bits;
    capacity_ = capacity;
    rebuild_index();
}

TileIndex TileMap::find_or_make(Point place) {
    TileIndex* own_slot = &slot(place);
    if (*own_slot != 0) {
        return *own_slot;
    }
    if (end_ == capacity_) {
        grow();
        own_slot = &slot(place);
    }
    const TileIndex tile = end_++;
    places_.as<Point>()[tile] = place;
    *own_slot = tile;
    for (const Phase phase : {0, 1}) {
        rows(tile, phase) = {};
        links(tile, phase)[own_link] = tile;
        for (unsigned link = 0; link < neighbour_links; ++link) {
            const TileIndex neighbour = slot(linked_place(place, phase, link));
            links(tile, phase)[link] = neighbour;
            links(neighbour, 1 - phase)[link] = neighbour != 0 ? tile : 0;
        }
    }
    return tile;
}

void TileMap::flip(Point corner, std::span<const std::uint64_t> block, int width, Phase phase) {
    const auto height = static_cast<std::int64_t>(block.size());
    const Point first = place_of(corner, phase);
    const Point last = place_of({corner.x + width - 1, corner.y + height - 1}, phase);
    for (std::int64_t y = first.y; y <= last.y; ++y) {
        for (std::int64_t x = first.x; x <= last.x; ++x) {
            const Point start = corner_of({x, y}, phase);
            const std::int64_t down = start.y - corner.y;
            const std::int64_t right = std::max<std::int64_t>(start.x - corner.x, 0);
            const std::int64_t left = std::max<std::int64_t>(corner.x - start.x, 0);
            TileCells piece{};
            for (std::int64_t row = std::max<std::int64_t>(down, 0);
                 row < std::min(down + tile_side, height); ++row) {
                piece[row - down] = static_cast<Row>(block[row] >> right << left) & whole_row;
            }
            if (piece.merged() != 0) {
                const TileIndex tile = find_or_make({x, y});
                rows(tile, phase) ^= piece;
                wake_readers(tile, phase, piece);
            }
        }
    }
}

void TileMap::wake_linked(TileIndex tile, Phase from, unsigned link) {
    TileIndex neighbour = links(tile, from)[link];
    if (neighbour == 0) {
        neighbour = find_or_make(linked_place(place(tile), from, link));
    }
    flags().wake(neighbour);
}

void TileMap::wake_readers(TileIndex tile, Phase phase, const TileCells& changed) {
    const Row anywhere = changed.merged();
    if (anywhere == 0) {
        return;
    }
    Row in_strip = 0;
    for (int y = 0; y < strip; ++y) {
        in_strip |= changed[strip_start(phase) + y];
    }
    flags().wake(tile);
    const std::array read = {anywhere & strip_columns(phase), in_strip,
                             in_strip & strip_columns(phase)};
    for (unsigned link = 0; link < read.size(); ++link) {
        if (read[link] != 0) {
            wake_linked(tile, 1 - phase, link);
        }
    }
}

void TileMap::wake_all(Phase phase) {
    for (TileIndex tile = 1; tile < end_; ++tile) {
        flags().wake(tile);
        wake_readers(tile, phase, rows(tile, phase));
    }
}

std::span<TileIndex> TileMap::take_awake() {
    auto* const list = awake_list_.as<TileIndex>();
    return {list, list_awake(flags(), end_, list)};
}

void TileMap::clear(Phase phase) {
    std::fill_n(rows_[phase].as<TileCells>(), end_, TileCells{});
    std::fill_n(flags().awake, end_, 0);
}

void TileMap::sweep() {
    const WakeFlags wake_flags = flags();
    auto* const renumbered = awake_list_.as<TileIndex>();
    renumbered[0] = 0;
    TileIndex kept = 1;
    for (TileIndex tile = 1; tile < end_; ++tile) {
        const bool awake = std::exchange(wake_flags.awake[tile], 0) != 0;
        if (!awake && (rows(tile, 0).merged() | rows(tile, 1).merged()) == 0) {
            renumbered[tile] = 0;
            continue;
        }
        for (const Phase phase : {0, 1}) {
            rows(kept, phase) = rows(tile, phase);
            links(kept, phase) = links(tile, phase);
        }
        places_.as<Point>()[kept] = place(tile);
        if (awake) {
            wake_flags.wake(kept);
        }
        renumbered[tile] = kept++;
    }
    if (std::exchange(end_, kept) == kept) {
        return;
    }
    for (const Phase phase : {0, 1}) {
        for (Links& tile_links : std::span(links_[phase].as<Links>(), end_)) {
            for (TileIndex& link : tile_links) {
                link = renumbered[link];
            }
        }
    }
    rebuild_index();
}

} // namespace vivace::detail::sparse
