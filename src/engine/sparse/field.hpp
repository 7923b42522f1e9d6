#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/system/team.hpp"
#include "engine/sparse/rim.hpp"
#include "engine/sparse/tile_map.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail::sparse {

/// Cells on tiles, in 64-bit coordinates, advanced one pass at a time.
class Field {
public:
    /// Coordinates count from the corner of `frame`, which holds the cells and, where the grid is
    /// bounded, starts at its edge.
    Field(const Cells& cells, const Rect& frame, const Setup& setup);

    struct Pass {
        int generations = 0;
        /// With none, all later passes of this stride would be idle too.
        std::size_t tiles_computed = 0;
    };
    /// Advances by `stride` generations, or by one if the grid's edge demands it.
    /// After a `MemoryError` the cells are as they were.
    Pass advance(int stride, bool from_odd_generation);
    /// Stands for an odd number of idle passes.
    void swap_phase() { phase_ = 1 - phase_; }

    std::uint64_t population() const;
    std::optional<Region> bounds() const;
    /// Adds the cells in `area` to `builder`, and maybe others.
    void copy_to(CellsBuilder& builder, const Region& area) const;

private:
    Pass try_advance(int stride, bool from_odd_generation);
    int prepare(int stride);
    void advance_interior(std::span<const TileIndex> tiles, const Stride& stride);
    void forget_older_phase();
    void sweep();
    bool any_tile_on_rim();
    Point corner(TileIndex tile) const { return corner_of(map_.place(tile), phase_); }
    /// The present cells of `tile`, without ghosts.
    TileCells live_rows(TileIndex tile) const;

    CompiledRule rule_;
    bool bounded_;
    Rim rim_;
    TileMap map_;
    Phase phase_ = 0;
    int stride_ = 0;
    /// Passes to go until both phases were computed at the present stride.
    int restless_passes_ = 2;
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
