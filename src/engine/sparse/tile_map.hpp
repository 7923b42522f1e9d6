/// The tiles that exist: their cells, their links, and which of them are awake.
///
/// A tile that does not exist is as one that is empty in both phases and asleep. Tiles are made
/// when they are woken, and `sweep` drops those that have become so again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/system/pages.hpp"
#include "engine/sparse/kernel.hpp"
#include "engine/sparse/tile.hpp"

namespace vivace::detail::sparse {

class TileMap {
public:
    /// Whatever makes a tile throws `MemoryError` if the tiles would pass `memory` bytes.
    /// A run that keeps a trail has two maps, and each gets half.
    TileMap(std::uint64_t memory, bool is_for_trail);

    /// Tiles run from 1 up to, but without, this.
    TileIndex end() const { return end_; }
    /// Throws `MemoryError` if so many tiles can never fit.
    void require_room(double tiles) const;
    bool has_room(std::size_t more_tiles) const { return end_ + more_tiles <= most_tiles_; }
    /// After this, making so many more tiles cannot fail.
    void reserve(std::size_t more_tiles);

    /// The tile at most one place away each way, or else tile 0.
    TileIndex beside(TileIndex tile, int across, int down) const {
        constexpr std::array<unsigned, 4> link_for = {own_link, 0, 1, 2};
        return across * down < 0
                   ? slot(place(tile) + Point{across, down})
                   : links(tile,
                           across + down < 0 ? 1 : 0)[link_for[(across & 1) + (2 * (down & 1))]];
    }
    TileIndex find_or_make(Point place);
    bool is_awake(TileIndex tile) const { return flags().awake[tile] != 0; }
    Point place(TileIndex tile) const { return places_.as<Point>()[tile]; }
    TileCells& rows(TileIndex tile, Phase phase) { return rows_[phase].as<TileCells>()[tile]; }
    const TileCells& rows(TileIndex tile, Phase phase) const {
        return rows_[phase].as<TileCells>()[tile];
    }
    /// The arrays that a pass from `from` works on. They move when a tile is made.
    PassArrays arrays(Phase from) const;

    /// Flips the cells of a block whose top-left cell is `corner`, and wakes what reads them.
    void flip(Point corner, std::span<const std::uint64_t> block, int width, Phase phase);

    /// Wakes the tiles that read the cells `changed`, of `tile` in `phase`.
    void wake_readers(TileIndex tile, Phase phase, const TileCells& changed);
    void wake_linked(TileIndex tile, Phase from, unsigned link);
    /// Wakes every tile, and whatever reads a live cell of `phase`.
    void wake_all(Phase phase);
    /// Lists the tiles that are awake, in order, and puts them to sleep. The list moves when a
    /// tile is made.
    std::span<TileIndex> take_awake();

    /// Empties `phase` and puts every tile to sleep.
    void clear(Phase phase);
    /// Drops the tiles that are not needed, and renumbers the rest.
    void sweep();

private:
    Links& links(TileIndex tile, Phase from) const { return links_[from].as<Links>()[tile]; }
    WakeFlags flags() const { return {awake_.as<std::uint8_t>(), stirred_.as<std::uint8_t>()}; }
    /// Where the index has `place`, or else the free slot where it belongs.
    TileIndex& slot(Point place) const;
    void grow();
    void rebuild_index();

    std::uint64_t memory_;
    bool is_for_trail_;
    std::size_t most_tiles_;
    std::size_t capacity_ = 0;
    TileIndex end_ = 1;
    std::array<Pages, 2> rows_;
    std::array<Pages, 2> links_;
    Pages places_;
    Pages awake_;
    Pages stirred_;
    Pages awake_list_;
    /// From place to tile, by open addressing; at most a quarter full.
    Pages index_;
    int index_bits_ = 0;
};

} // namespace vivace::detail::sparse
