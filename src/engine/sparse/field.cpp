#include "engine/sparse/field.hpp"

#include <algorithm>
#include <bit>

#include <vivace/error.hpp>

namespace vivace::detail::sparse {
namespace {

/// Some 25 microseconds of work, against which handing it to a thread is cheap.
constexpr std::size_t least_tiles_per_thread = 1024;

/// Up to this ratio, looking at every tile's flag is cheaper than noting which blocks to look at.
constexpr std::size_t tiles_scanned_per_tile_computed = 32;

/// Sweeping when the tiles have doubled keeps its cost in step with that of making them.
TileIndex sweep_threshold(TileIndex tiles) {
    return (2 * tiles) + 64;
}

} // namespace

Field::Field(const Cells& cells, const Rect& frame, const Setup& setup)
    : rule_(TwoStateRule(setup.rule)), bounded_(!setup.grid.is_unbounded()), rim_(setup.grid),
      map_(setup.memory), threads_(setup.threads), missing_(1) {
    if (!cells.empty()) {
        map_.require_room(cells.population().to_double() / (tile_side * tile_side));
        cells.for_each_tile(frame, [&](std::int64_t x, std::int64_t y, const Tile& block) {
            map_.flip({x, y}, block, word_bits, phase_);
        });
    }
    for (TileIndex tile = 1; bounded_ && tile < map_.end(); ++tile) {
        if (rim_.touches(map_.place(tile))) {
            rim_.flip_ghosts(map_, phase_, corner(tile), live_rows(tile));
        }
    }
    next_sweep_ = sweep_threshold(map_.end());
}

Field::Pass Field::advance(int stride, bool from_odd_generation) {
    if (map_.end() >= next_sweep_) {
        sweep();
    }
    for (bool swept = false;; swept = true) {
        try {
            return try_advance(stride, from_odd_generation);
        } catch (const MemoryError&) {
            forget_older_phase();
            if (swept) {
                throw;
            }
        }
    }
}

Field::Pass Field::try_advance(int stride, bool from_odd_generation) {
    const Stride pass{&rule_, prepare(stride), from_odd_generation};
    const std::span<TileIndex> awake = map_.take_awake();
    std::size_t interior = awake.size();
    awake_on_rim_.clear();
    if (any_tile_on_rim()) {
        interior = 0;
        for (const TileIndex tile : awake) {
            if (rim_.touches(map_.place(tile))) {
                awake_on_rim_.push_back(tile);
            } else {
                awake[interior++] = tile;
            }
        }
    }
    advance_interior(awake.first(interior), pass);
    rim_.advance(map_, phase_, pass, awake_on_rim_);
    swap_phase();
    restless_passes_ = std::max(restless_passes_ - 1, 0);
    return {pass.generations, awake.size()};
}

/// Settles the stride, and wakes what a new one needs. That may make tiles on the rim.
int Field::prepare(int stride) {
    const auto allowed = [&] {
        return stride > rim_.longest_stride() && any_tile_on_rim() ? rim_.longest_stride() : stride;
    };
    if (restless_passes_ > 0 || allowed() != stride_) {
        map_.wake_all(phase_);
        if (allowed() != stride_) {
            stride_ = allowed();
            restless_passes_ = 2;
        }
    }
    return stride_;
}

void Field::advance_interior(std::span<const TileIndex> tiles, const Stride& stride) {
    PassArrays arrays = map_.arrays(phase_);
    if (tiles.size() >= map_.end() / tiles_scanned_per_tile_computed) {
        std::fill_n(std::exchange(arrays.flags.stirred, nullptr), WakeFlags::blocks_for(map_.end()),
                    1);
    }
    std::size_t shares = std::min<std::size_t>(threads_, tiles.size() / least_tiles_per_thread);
    if (shares <= 1) {
        shares = 1;
        missing_[0].clear();
        advance_tiles(arrays, stride, tiles, missing_[0]);
    } else {
        if (!team_) {
            team_ = std::make_unique<Team>(threads_);
            missing_.resize(team_->size());
        }
        shares = std::min(shares, missing_.size());
        // Fixed shares keep a tile in the same core's cache from pass to pass.
        team_->run([&](std::size_t share) {
            if (share < shares) {
                const std::size_t batches = tiles.size() / widest_batch;
                const std::size_t first = batches * share / shares * widest_batch;
                const std::size_t last = share + 1 == shares
                                             ? tiles.size()
                                             : batches * (share + 1) / shares * widest_batch;
                missing_[share].clear();
                advance_tiles(arrays, stride, tiles.subspan(first, last - first), missing_[share]);
            }
        });
    }
    for (const std::vector<MissingTile>& list : std::span(missing_).first(shares)) {
        for (const auto [tile, link] : list) {
            map_.wake_linked(tile, phase_, link);
        }
    }
}

/// Undoes a pass that was cut short, which has written only there, and frees what tiles it can.
void Field::forget_older_phase() {
    map_.clear(1 - phase_);
    restless_passes_ = 2;
    sweep();
}

void Field::sweep() {
    map_.sweep();
    next_sweep_ = sweep_threshold(map_.end());
    first_rim_tile_ = 1;
}

bool Field::any_tile_on_rim() {
    if (!bounded_) {
        return false;
    }
    while (first_rim_tile_ < map_.end() && !rim_.touches(map_.place(first_rim_tile_))) {
        ++first_rim_tile_;
    }
    return first_rim_tile_ < map_.end();
}

TileCells Field::live_rows(TileIndex tile) const {
    const TileCells& rows = map_.rows(tile, phase_);
    return bounded_ ? clipped(rows, corner(tile), rim_.inside()) : rows;
}

std::uint64_t Field::population() const {
    std::uint64_t count = count_cells({&map_.rows(0, phase_), map_.end()});
    for (TileIndex tile = 1; bounded_ && tile < map_.end(); ++tile) {
        if (rim_.touches(map_.place(tile))) {
            TileCells ghosts = live_rows(tile);
            ghosts ^= map_.rows(tile, phase_);
            count -= count_cells({&ghosts, 1});
        }
    }
    return count;
}

std::optional<Region> Field::bounds() const {
    std::optional<Region> bounds;
    // The newest tiles tend to be the outermost, and rule out the most.
    for (TileIndex tile = map_.end() - 1; tile > 0; --tile) {
        const Point start = corner(tile);
        if (bounds && bounds->contains(Region::square(start, tile_side))) {
            continue;
        }
        const TileCells rows = live_rows(tile);
        const Row columns = rows.merged();
        if (columns == 0) {
            continue;
        }
        Row live_lines = 0;
        for (int y = 0; y < tile_side; ++y) {
            live_lines |= rows[y] != 0 ? Row{1} << y : 0;
        }
        const Region box{start.x + std::countr_zero(columns),
                         start.y + std::countr_zero(live_lines),
                         start.x + window_side - std::countl_zero(columns),
                         start.y + window_side - std::countl_zero(live_lines)};
        bounds = box.joined(bounds.value_or(box));
    }
    return bounds;
}

void Field::copy_to(CellsBuilder& builder, const Region& area) const {
    for (TileIndex tile = 1; tile < map_.end(); ++tile) {
        const Point start = corner(tile);
        if (!area.meets(Region::square(start, tile_side))) {
            continue;
        }
        const TileCells rows = live_rows(tile);
        for (int y = 0; y < tile_side; ++y) {
            if (rows[y] != 0) {
                builder.add_word(start.x, start.y + y, rows[y]);
            }
        }
    }
}

} // namespace vivace::detail::sparse
