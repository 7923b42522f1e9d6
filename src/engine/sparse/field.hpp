#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/system/team.hpp"
#include "engine/sparse/escapees.hpp"
#include "engine/sparse/pieces.hpp"
#include "engine/sparse/rim.hpp"
#include "engine/sparse/tally.hpp"
#include "engine/sparse/tile_map.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail::sparse {

/// What a pass costs beside the tiles that it computes, in such tiles.
constexpr std::size_t tiles_per_pass_overhead = 16;

/// Cells on tiles, in 64-bit coordinates, advanced one pass at a time.
class Field {
public:
    /// Coordinates count from the corner of `frame`, which holds the cells and, where the grid is
    /// bounded, starts at its edge. A trail takes half of the memory.
    Field(const Cells& cells, const Rect& frame, const Setup& setup, bool keeps_trail);

    struct Pass {
        int generations = 0;
        /// With none, all later passes of this stride would be idle too.
        std::size_t tiles_computed = 0;
    };
    /// Advances by `stride` generations, or by one if the grid's edge demands it.
    /// After a `MemoryError` the cells are as they were.
    Pass advance(int stride, bool from_odd_generation);
    /// Stands for so many passes that are idle, as the last one was.
    void skip(const Integer& passes);

    std::size_t tiles() const { return map_.end(); }
    /// What the last pass computed that was not one of those in which nothing sleeps.
    std::size_t usually_awake() const { return usually_awake_; }

    std::uint64_t population() { return tally_.population(phase_) + escapees_.population(); }
    std::optional<Rect> bounds();
    Cells cells() const;
    /// As `Cells::draw`, with the first pixel's top-left cell at (x, y). False, with nothing drawn,
    /// if that takes larger numbers than tiles have.
    bool draw(const Integer& x, const Integer& y, const Viewport& viewport,
              std::span<std::uint8_t> pixels) const;
    /// Every cell that was alive at first or after any pass.
    Cells trail() const;

private:
    Pass try_advance(int stride, bool from_odd_generation);
    int prepare(int stride);
    void advance_interior(std::span<const TileIndex> tiles, const Stride& stride);
    void forget_older_phase();
    void sweep();
    bool any_tile_on_rim();
    void note_computed(std::span<const TileIndex> tiles, bool on_rim);
    void add_to_trail(TileIndex tile, Phase phase);
    /// The first `tiles` tiles, and then some of the escapees.
    Pieces pieces(std::size_t tiles, std::size_t first_glider, std::size_t gliders) const;

    CompiledRule rule_;
    Rim rim_;
    TileMap map_;
    Tally tally_{map_, rim_};
    Escapees escapees_;
    /// Each phase holds all that has been in that phase of `map_`.
    std::optional<TileMap> trail_;
    Phase phase_ = 0;
    int stride_ = 0;
    /// Passes to go until both phases were computed at the present stride.
    int restless_passes_ = 2;
    std::size_t usually_awake_ = 0;
    TileIndex next_sweep_ = 0;
    /// No tile below this touches the rim.
    TileIndex first_rim_tile_ = 1;
    std::vector<TileIndex> awake_on_rim_;

    int threads_;
    std::unique_ptr<Team> team_;
    /// One list for each thread.
    std::vector<std::vector<MissingTile>> missing_;
};

} // namespace vivace::detail::sparse
