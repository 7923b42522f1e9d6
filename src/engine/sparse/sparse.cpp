#include "engine/sparse/sparse.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <vivace/error.hpp>

#include "core/system/team.hpp"
#include "engine/sparse/escapees.hpp"
#include "engine/sparse/pieces.hpp"
#include "engine/sparse/rim.hpp"
#include "engine/sparse/stride_picker.hpp"
#include "engine/sparse/tally.hpp"
#include "engine/sparse/tile_map.hpp"
#include "pattern/areas.hpp"

namespace vivace::detail {
namespace sparse {
namespace {

/// What a pass costs beside the tiles that it computes, in such tiles.
constexpr std::size_t tiles_per_pass_overhead = 16;
/// About a millisecond of Life.
constexpr std::size_t tiles_between_polls = 32768;
/// Some 25 microseconds of work, against which handing it to a thread is cheap.
constexpr std::size_t least_tiles_per_thread = 1024;
/// Up to this ratio, looking at every tile's flag is cheaper than noting which blocks to look at.
constexpr std::size_t tiles_scanned_per_tile_computed = 32;

/// Sweeping when the tiles have doubled keeps its cost in step with that of making them.
TileIndex sweep_threshold(TileIndex tiles) {
    return (2 * tiles) + 64;
}

class SparseStepper final : public TrailStepper {
public:
    /// A trail takes half of the memory.
    SparseStepper(const Cells& cells, const Setup& setup, bool keeps_trail)
        : generation_(setup.generation),
          frame_(spanning(setup.grid, cells.bounds().value_or(Rect{}))),
          rule_(TwoStateRule(setup.rule)), rim_(setup.grid), map_(setup.memory, keeps_trail),
          escapees_(TwoStateRule(setup.rule)), threads_(setup.threads), missing_(1) {
        map_.require_room(cells.population().to_double() / (tile_side * tile_side));
        cells.for_each_tile(frame_, [&](std::int64_t x, std::int64_t y, const Tile& block) {
            map_.flip({x, y}, block, word_bits, phase_);
        });
        for (TileIndex tile = 1; rim_.exists() && tile < map_.end(); ++tile) {
            if (rim_.touches(map_.place(tile))) {
                rim_.flip_ghosts(map_, phase_, corner_of(map_.place(tile), phase_),
                                 rim_.without_ghosts(map_, tile, phase_));
            }
        }
        if (keeps_trail) {
            trail_.emplace(setup.memory, true);
            for (TileIndex tile = 1; tile < map_.end(); ++tile) {
                add_to_trail(tile, phase_);
            }
        }
        usually_awake_ = map_.end();
        next_sweep_ = sweep_threshold(map_.end());
    }

    Engine engine() const override { return Engine::sparse; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override {
        if (generation_ >= target) {
            return;
        }
        std::int64_t left = generations_until(target);
        const int usual_stride = trail_
                                     ? 1
                                     : strides_.pick(left, usually_awake_ + tiles_per_pass_overhead,
                                                     map_.end() + tiles_per_pass_overhead);
        for (std::size_t effort = 0; left > 0; left = generations_until(target)) {
            const std::size_t computed =
                pass(static_cast<int>(std::min<std::int64_t>(left, usual_stride)));
            if (computed == 0) {
                skip_idle_passes((target - generation_) / stride_);
            }
            effort += computed + tiles_per_pass_overhead;
            if (effort >= tiles_between_polls) {
                effort = 0;
                work.report(generation_);
            }
        }
    }

    Cells cells() override {
        return (gather_pieces(pieces()) | escapees_.far_cells()).translated(frame_.x, frame_.y);
    }

    Cells trail() override {
        const auto fetch = [&](std::size_t index, const Box& /*area*/, Piece& piece) {
            const auto tile = static_cast<TileIndex>(index / 2);
            const auto phase = static_cast<Phase>(index % 2);
            piece = {corner_of(trail_->place(tile), phase), trail_->rows(tile, phase)};
            return true;
        };
        return gather_pieces({2 * std::size_t{trail_->end()}, fetch})
            .translated(frame_.x, frame_.y);
    }

    Integer population() override { return tally_.population(phase_) + escapees_.population(); }

    std::optional<Rect> bounds() override {
        const Box near = tally_.bounds(phase_, escapees_.near_bounds());
        const auto rect = near.empty() ? std::nullopt : std::optional(near.to_rect());
        return moved_by(escapees_.are_far() ? enclosing(escapees_.far_bounds(), rect) : rect,
                        frame_.x, frame_.y);
    }

    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        const Rect area = cells_under(viewport);
        const Integer x = area.x - frame_.x;
        const Integer y = area.y - frame_.y;
        if (viewport.level > highest_level_of_pieces || escapees_.are_far() ||
            std::max({x, -x, y, -y}) > Box::far) {
            cells().draw(viewport, pixels);
        } else {
            draw_pieces(pieces(), {x.to_int64(), y.to_int64()}, viewport, pixels);
        }
    }

private:
    /// At most 2^40, which is as good as endless for picking a stride.
    std::int64_t generations_until(const Integer& target) const {
        constexpr std::int64_t endless = std::int64_t{1} << 40U;
        const Integer left = target - generation_;
        return left.fits_int64() ? std::min(left.to_int64(), endless) : endless;
    }

    /// Advances by `stride` generations, or by one if the grid's edge demands it, and says how many
    /// tiles that took. After a `MemoryError` the cells are as they were.
    std::size_t pass(int stride) {
        if (map_.end() >= next_sweep_) {
            sweep();
        }
        for (bool swept = false;; swept = true) {
            try {
                return try_pass(stride);
            } catch (const MemoryError&) {
                // A pass that was cut short has written only to the older phase.
                map_.clear(1 - phase_);
                restless_passes_ = 2;
                sweep();
                if (swept) {
                    throw;
                }
            }
        }
    }

    std::size_t try_pass(int stride) {
        if (escapees_.review_is_due() && !rim_.exists() && !trail_) {
            tally_.forget_counts();
            escapees_.review(map_, phase_);
        }
        settle_stride(stride);
        const Stride step{&rule_, stride_, generation_.bit(0)};
        const std::span<TileIndex> awake = map_.take_awake();
        advance_interior(set_rim_aside(awake), step);
        rim_.advance(map_, phase_, step, awake_on_rim_);
        note_computed(awake_on_rim_, true);
        phase_ = 1 - phase_;
        generation_ += stride_;
        usually_awake_ = restless_passes_ == 0 ? awake.size() : usually_awake_;
        restless_passes_ = std::max(restless_passes_ - 1, 0);
        escapees_.advance(stride_, awake.size() + tiles_per_pass_overhead);
        return awake.size();
    }

    /// After a pass in which every tile slept, all later ones of that stride are idle too.
    void skip_idle_passes(const Integer& passes) {
        phase_ = passes.bit(0) ? 1 - phase_ : phase_;
        generation_ += passes * stride_;
        escapees_.skip(passes * stride_);
    }

    /// Wakes what a new stride needs. That may make tiles on the rim.
    void settle_stride(int wanted) {
        const auto allowed = [&] {
            return wanted > rim_.longest_stride() && any_tile_on_rim() ? rim_.longest_stride()
                                                                       : wanted;
        };
        if (restless_passes_ > 0 || allowed() != stride_) {
            map_.wake_all(phase_);
            if (allowed() != stride_) {
                stride_ = allowed();
                restless_passes_ = 2;
            }
        }
    }

    /// Moves those on the rim to `awake_on_rim_`, and gives the rest.
    std::span<const TileIndex> set_rim_aside(std::span<TileIndex> tiles) {
        awake_on_rim_.clear();
        if (!any_tile_on_rim()) {
            return tiles;
        }
        std::size_t interior = 0;
        for (const TileIndex tile : tiles) {
            if (rim_.touches(map_.place(tile))) {
                awake_on_rim_.push_back(tile);
            } else {
                tiles[interior++] = tile;
            }
        }
        return tiles.first(interior);
    }

    void advance_interior(std::span<const TileIndex> tiles, const Stride& stride) {
        PassArrays arrays = map_.arrays(phase_);
        if (tiles.size() >= map_.end() / tiles_scanned_per_tile_computed) {
            std::fill_n(std::exchange(arrays.flags.stirred, nullptr),
                        WakeFlags::blocks_for(map_.end()), 1);
        }
        for (std::vector<MissingTile>& list : missing_) {
            list.clear();
        }
        if (threads_ == 1 || tiles.size() < 2 * least_tiles_per_thread) {
            advance_tiles(arrays, stride, tiles, missing_[0]);
        } else {
            advance_on_threads(arrays, stride, tiles);
        }
        // Making a tile may move `tiles`.
        note_computed(tiles, false);
        for (const std::vector<MissingTile>& list : missing_) {
            for (const auto [tile, link] : list) {
                map_.wake_linked(tile, phase_, link);
            }
        }
    }

    /// Fixed shares keep a tile in the same core's cache from pass to pass.
    void advance_on_threads(const PassArrays& arrays, const Stride& stride,
                            std::span<const TileIndex> tiles) {
        if (!team_) {
            missing_.resize(team_.emplace(threads_).size());
        }
        const std::size_t shares = std::min(missing_.size(), tiles.size() / least_tiles_per_thread);
        const auto start = [&](std::size_t share) {
            return share >= shares ? tiles.size()
                                   : tiles.size() / widest_batch * share / shares * widest_batch;
        };
        team_->run([&](std::size_t share) {
            advance_tiles(arrays, stride, tiles.first(start(share + 1)).subspan(start(share)),
                          missing_[share]);
        });
    }

    void note_computed(std::span<const TileIndex> tiles, bool on_rim) {
        if (!tiles.empty()) {
            tally_.note_computed(tiles, 1 - phase_, on_rim);
        }
        for (std::size_t i = 0; trail_ && i < tiles.size(); ++i) {
            add_to_trail(tiles[i], 1 - phase_);
        }
    }

    void add_to_trail(TileIndex tile, Phase phase) {
        if (const TileCells cells = rim_.without_ghosts(map_, tile, phase); cells.merged() != 0) {
            TileCells& trail = trail_->rows(trail_->find_or_make(map_.place(tile)), phase);
            std::ranges::transform(trail, cells, trail.begin(), std::bit_or());
        }
    }

    void sweep() {
        tally_.forget();
        map_.sweep();
        next_sweep_ = sweep_threshold(map_.end());
        first_rim_tile_ = 1;
    }

    bool any_tile_on_rim() {
        if (!rim_.exists()) {
            return false;
        }
        while (first_rim_tile_ < map_.end() && !rim_.touches(map_.place(first_rim_tile_))) {
            ++first_rim_tile_;
        }
        return first_rim_tile_ < map_.end();
    }

    /// The tiles, and the escapees unless they are far.
    Pieces pieces() const {
        const auto fetch = [this](std::size_t index, const Box& area, Piece& piece) {
            if (index >= map_.end()) {
                piece = escapees_.piece(index - map_.end());
                return area.meets(Box::square(piece.corner, glider_side));
            }
            const auto tile = static_cast<TileIndex>(index);
            piece.corner = corner_of(map_.place(tile), phase_);
            if (!area.meets(Box::square(piece.corner, tile_side))) {
                return false;
            }
            piece.cells = rim_.without_ghosts(map_, tile, phase_);
            return true;
        };
        return {map_.end() + (escapees_.are_far() ? 0 : escapees_.size()), fetch};
    }

    Integer generation_;
    /// The 64-bit coordinates of tiles and escapees count from its corner.
    Rect frame_;
    CompiledRule rule_;
    Rim rim_;
    TileMap map_;
    Tally tally_{map_, rim_};
    Escapees escapees_;
    /// Each phase holds all that has been in that phase of `map_`.
    std::optional<TileMap> trail_;
    Phase phase_ = 0;
    StridePicker strides_;
    int stride_ = 0;
    /// Passes to go until both phases were computed at the present stride.
    int restless_passes_ = 2;
    /// What the last pass computed that was not one of those.
    std::size_t usually_awake_ = 0;
    TileIndex next_sweep_ = 0;
    /// No tile below this touches the rim.
    TileIndex first_rim_tile_ = 1;
    std::vector<TileIndex> awake_on_rim_;

    int threads_;
    std::optional<Team> team_;
    /// One list for each thread.
    std::vector<std::vector<MissingTile>> missing_;
};

} // namespace
} // namespace sparse

std::unique_ptr<Stepper> make_sparse_stepper(const Cells& cells, const Setup& setup) {
    return std::make_unique<sparse::SparseStepper>(cells, setup, false);
}

std::unique_ptr<TrailStepper> make_sparse_trail_stepper(const Cells& cells, const Setup& setup) {
    return std::make_unique<sparse::SparseStepper>(cells, setup, true);
}

} // namespace vivace::detail
