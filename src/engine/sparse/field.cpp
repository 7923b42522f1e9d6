#include "engine/sparse/field.hpp"

#include <algorithm>

#include <vivace/error.hpp>

#include "pattern/areas.hpp"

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

Field::Field(const Cells& cells, const Rect& frame, const Setup& setup, bool keeps_trail)
    : rule_(TwoStateRule(setup.rule)), rim_(setup.grid), map_(setup.memory, keeps_trail),
      escapees_(TwoStateRule(setup.rule)), threads_(setup.threads), missing_(1) {
    if (!cells.empty()) {
        map_.require_room(cells.population().to_double() / (tile_side * tile_side));
        cells.for_each_tile(frame, [&](std::int64_t x, std::int64_t y, const Tile& block) {
            map_.flip({x, y}, block, word_bits, phase_);
        });
    }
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
    if (escapees_.review_is_due() && !rim_.exists() && !trail_) {
        tally_.forget_counts();
        escapees_.review(map_, phase_);
    }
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
    note_computed(awake_on_rim_, true);
    phase_ = 1 - phase_;
    usually_awake_ = restless_passes_ == 0 ? awake.size() : usually_awake_;
    restless_passes_ = std::max(restless_passes_ - 1, 0);
    escapees_.advance(pass.generations, awake.size() + tiles_per_pass_overhead);
    return {pass.generations, awake.size()};
}

void Field::skip(const Integer& passes) {
    phase_ = passes.bit(0) ? 1 - phase_ : phase_;
    escapees_.skip(passes * stride_);
}

void Field::note_computed(std::span<const TileIndex> tiles, bool on_rim) {
    if (!tiles.empty()) {
        tally_.note_computed(tiles, 1 - phase_, on_rim);
    }
    for (std::size_t i = 0; trail_ && i < tiles.size(); ++i) {
        add_to_trail(tiles[i], 1 - phase_);
    }
}

void Field::add_to_trail(TileIndex tile, Phase phase) {
    if (const TileCells cells = rim_.without_ghosts(map_, tile, phase); cells.merged() != 0) {
        TileCells& trail = trail_->rows(trail_->find_or_make(map_.place(tile)), phase);
        std::ranges::transform(trail, cells, trail.begin(), std::bit_or());
    }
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
    // Making a tile may move `tiles`.
    note_computed(tiles, false);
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
    tally_.forget();
    map_.sweep();
    next_sweep_ = sweep_threshold(map_.end());
    first_rim_tile_ = 1;
}

bool Field::any_tile_on_rim() {
    if (!rim_.exists()) {
        return false;
    }
    while (first_rim_tile_ < map_.end() && !rim_.touches(map_.place(first_rim_tile_))) {
        ++first_rim_tile_;
    }
    return first_rim_tile_ < map_.end();
}

Pieces Field::pieces(std::size_t tiles, std::size_t first_glider, std::size_t gliders) const {
    return {tiles + gliders, [=, this](std::size_t index, const Box& area, Piece& piece) {
                if (index >= tiles) {
                    const SmallBlock block = escapees_.block(first_glider + index - tiles);
                    piece = {block.corner, {{block.row(0), block.row(1), block.row(2)}}};
                    return area.meets(Box::square(piece.corner, glider_side));
                }
                const auto tile = static_cast<TileIndex>(index);
                piece.corner = corner_of(map_.place(tile), phase_);
                if (!area.meets(Box::square(piece.corner, tile_side))) {
                    return false;
                }
                piece.cells = rim_.without_ghosts(map_, tile, phase_);
                return true;
            }};
}

std::optional<Rect> Field::bounds() {
    const std::optional<Box> near = tally_.bounds(phase_, escapees_.near_bounds());
    return enclosing(escapees_.far_bounds(), near ? std::optional(near->to_rect()) : std::nullopt);
}

Cells Field::cells() const {
    if (!escapees_.are_far()) {
        return gather_pieces(pieces(map_.end(), 0, escapees_.size()));
    }
    Cells all = gather_pieces(pieces(map_.end(), 0, 0));
    for (const auto& [first, count, dx, dy] : escapees_.streams()) {
        all = all | gather_pieces(pieces(0, first, count)).translated(dx, dy);
    }
    return all;
}

bool Field::draw(const Integer& x, const Integer& y, const Viewport& viewport,
                 std::span<std::uint8_t> pixels) const {
    if (viewport.level > highest_level_of_pieces || escapees_.are_far() ||
        std::max({x, -x, y, -y}) > Box::far) {
        return false;
    }
    draw_pieces(pieces(map_.end(), 0, escapees_.size()), {x.to_int64(), y.to_int64()}, viewport,
                pixels);
    return true;
}

Cells Field::trail() const {
    return gather_pieces(
        {2 * std::size_t{trail_->end()}, [&](std::size_t index, const Box& /*area*/, Piece& piece) {
             const auto tile = static_cast<TileIndex>(index / 2);
             const auto phase = static_cast<Phase>(index % 2);
             piece = {corner_of(trail_->place(tile), phase), trail_->rows(tile, phase)};
             return true;
         }});
}

} // namespace vivace::detail::sparse
