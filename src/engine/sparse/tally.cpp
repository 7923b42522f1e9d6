#include "engine/sparse/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vivace::detail::sparse {

std::uint64_t Tally::population(Phase phase) {
    recounted_since_asked_ = 0;
    Counts& counts = counts_[phase];
    if (!counts.total) {
        counts.of_tile.assign(map_.end(), 0);
        std::vector<TileIndex> all(map_.end() - 1);
        std::iota(all.begin(), all.end(), 1);
        counts.total = recount_tiles(&map_.rows(0, phase), all, counts.of_tile.data());
        for (TileIndex tile = 1; rim_.exists() && tile < map_.end(); ++tile) {
            if (rim_.touches(map_.place(tile))) {
                recount_on_rim(tile, phase);
            }
        }
    }
    return *counts.total;
}

void Tally::note_computed(std::span<const TileIndex> tiles, Phase phase, bool on_rim) {
    Counts& counts = counts_[phase];
    if (!counts.total || recounted_since_asked_ > map_.end()) {
        counts.total.reset();
        return;
    }
    recounted_since_asked_ += tiles.size();
    counts.of_tile.resize(map_.end());
    if (on_rim) {
        std::ranges::for_each(tiles, [&](TileIndex tile) { recount_on_rim(tile, phase); });
    } else {
        *counts.total += recount_tiles(&map_.rows(0, phase), tiles, counts.of_tile.data());
    }
}

void Tally::recount_on_rim(TileIndex tile, Phase phase) {
    Counts& counts = counts_[phase];
    const std::uint16_t count = count_cells(rim_.without_ghosts(map_, tile, phase));
    *counts.total += count - std::exchange(counts.of_tile[tile], count);
}

void Tally::widen(Box& bounds, TileIndex tile, Phase phase) const {
    const Point corner = corner_of(map_.place(tile), phase);
    if (!bounds.contains(Box::square(corner, tile_side))) {
        if (const TileCells cells = rim_.without_ghosts(map_, tile, phase); cells.merged() != 0) {
            bounds = bounds.joined(bounds_of(cells, corner));
        }
    }
}

Box Tally::bounds(Phase phase, const Box& others) {
    Box bounds = others;
    if (inner_ && map_.end() - sorted_end_ <= outer_.size()) {
        for (TileIndex tile = sorted_end_; tile < map_.end(); ++tile) {
            widen(bounds, tile, phase);
        }
        std::ranges::for_each(outer_, [&](TileIndex tile) { widen(bounds, tile, phase); });
        if (bounds.contains(*inner_)) {
            return bounds;
        }
    }
    // The newest tiles tend to be the outermost, and rule out the most.
    for (TileIndex tile = map_.end() - 1; tile > 0; --tile) {
        widen(bounds, tile, phase);
    }
    inner_.reset();
    const Box inner = bounds.grown(-full_stride);
    outer_.clear();
    for (TileIndex tile = map_.end() - 1; tile > 0; --tile) {
        if (!inner.contains(Box::square(corner_of(map_.place(tile), 0), tile_side + full_stride))) {
            outer_.push_back(tile);
        }
    }
    sorted_end_ = map_.end();
    inner_ = inner;
    return bounds;
}

} // namespace vivace::detail::sparse
