/// The population and bounds of the tiles, at a cost that follows what has changed since they were
/// last asked for.
///
/// While the population is being watched, each pass recounts the tiles that it computed. That stops
/// once it has cost as much as counting them all. For the bounds, only tiles outside an inner
/// region are looked at, for as long as their cells surround it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/sparse/rim.hpp"

namespace vivace::detail::sparse {

class Tally {
public:
    Tally(const TileMap& map, const Rim& rim) : map_(map), rim_(rim) {}

    std::uint64_t population(Phase phase);
    /// Around the tiles' cells and `others`. The more those cover, the fewer tiles are read.
    Box bounds(Phase phase, const Box& others);

    /// A pass has written `tiles` in `phase`.
    void note_computed(std::span<const TileIndex> tiles, Phase phase, bool on_rim);
    /// Cells were changed other than by a pass.
    void forget_counts() { counts_[0].total = counts_[1].total = std::nullopt; }
    /// Tiles were renumbered too.
    void forget() {
        forget_counts();
        inner_.reset();
    }

private:
    struct Counts {
        std::vector<std::uint16_t> of_tile;
        std::optional<std::uint64_t> total;
    };

    void recount_on_rim(TileIndex tile, Phase phase);
    void widen(Box& bounds, TileIndex tile, Phase phase) const;

    const TileMap& map_;
    const Rim& rim_;
    std::array<Counts, 2> counts_;
    std::size_t recounted_since_asked_ = 0;

    std::optional<Box> inner_;
    /// Those of the tiles below `sorted_end_` that reach outside `inner_`.
    std::vector<TileIndex> outer_;
    TileIndex sorted_end_ = 0;
};

} // namespace vivace::detail::sparse
