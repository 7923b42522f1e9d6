/// A grid's edges, for an engine that only knows the plane.
///
/// A place just outside the grid holds a *ghost*: a copy of the cell that it stands for. Tiles on
/// the rim keep only the inside part of what they compute, and pass each change on to its ghosts,
/// which wakes the far edge like any other change.
///
/// A torus tiles the plane, so its ghosts can lie a full stride deep and evolve as their originals
/// do. A dead edge needs none, but a fence that kills what crosses it in mid-pass. A mirrored edge
/// allows one generation per pass while any tile is near, as a rule need not be its own mirror
/// image.
#pragma once

#include <span>

#include <vivace/grid.hpp>

#include "engine/sparse/tile_map.hpp"

namespace vivace::detail::sparse {

class Rim {
public:
    explicit Rim(const Grid& grid);

    bool exists() const { return exists_; }
    TileCells without_ghosts(const TileMap& map, TileIndex tile, Phase phase) const {
        const TileCells& cells = map.rows(tile, phase);
        return exists_ ? clipped(cells, corner_of(map.place(tile), phase), inside_) : cells;
    }
    /// Whether either window of the tile at `place` reaches outside the grid.
    bool touches(Point place) const {
        return !inside_.contains(
            Box::square(corner_of(place, 0), tile_side + full_stride).grown(full_stride));
    }
    /// The longest stride that is exact on the rim.
    int longest_stride() const {
        using enum Grid::Topology;
        return grid_.topology() == torus || grid_.topology() == plane ? full_stride : 1;
    }

    /// As `advance_tiles`, for tiles on the rim.
    void advance(TileMap& map, Phase from, const Stride& stride,
                 std::span<const TileIndex> tiles) const;
    /// Flips the ghosts of the cells `changed`, which lie inside, with their top-left at `corner`.
    void flip_ghosts(TileMap& map, Phase phase, Point corner, const TileCells& changed) const;

private:
    void flip_torus_ghosts(TileMap& map, Phase phase, Point corner, const TileCells& changed) const;
    void flip_mirrored_ghosts(TileMap& map, Phase phase, Point cell) const;

    Grid grid_;
    bool exists_;
    Box inside_;
};

} // namespace vivace::detail::sparse
