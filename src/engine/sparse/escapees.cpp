#include "engine/sparse/escapees.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <limits>

#include "engine/recurrence/track_index.hpp"
#include "pattern/areas.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail::sparse {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
/// The most tiles that flipping a glider can make.
constexpr std::size_t tiles_per_flip = 16;

/// The share of the time that reviews may take, and what their parts cost, in tiles computed.
constexpr double review_share = 0.05;
constexpr double cost_per_tile = 0.15;
constexpr double cost_per_examined_tile = 6;
constexpr double cost_per_glider = 0.3;
/// Times the square root of their number, as in any search of such a tree.
constexpr double cost_per_track = 0.5;

/// By how many cells sums of doubles may be out, so far from their origin.
Point coarseness_at(Point place) {
    return {std::abs(place.x) >> 48U, std::abs(place.y) >> 48U};
}

/// Measured from `time` and `origin`. A glider strays from its steady flight by less than a cell.
Track track_from(const Glider& glider, std::int64_t time, Point origin = {}) {
    const Point corner = glider.at(time).corner - origin;
    const auto [across, down] = coarseness_at(corner);
    Track track = Track::standing(Box::square(corner, glider_side).grown(1 + across, 1 + down));
    track.x.speed = static_cast<double>(glider.heading().x) / lap_length;
    track.y.speed = static_cast<double>(glider.heading().y) / lap_length;
    return track;
}

Point middle_of_tile(const TileMap& map, Phase phase, TileIndex tile) {
    const Point corner = corner_of(map.place(tile), phase);
    return {corner.x + (tile_side / 2), corner.y + (tile_side / 2)};
}

/// A tile with `full_stride` cells of its neighbours on every side.
std::array<Row, window_side> surroundings(const TileMap& map, Phase phase, TileIndex tile) {
    std::array<Row, window_side> rows{};
    for (int down = -1; down <= 1; ++down) {
        const auto cells = [&](int across) -> const TileCells& {
            return map.rows(map.beside(tile, across, down), phase);
        };
        const TileCells& left = cells(-1);
        const TileCells& middle = cells(0);
        const TileCells& right = cells(1);
        const int top = full_stride + (down * tile_side);
        for (int y = std::max(-top, 0); y < std::min(tile_side, window_side - top); ++y) {
            rows[top + y] = (left[y] >> (tile_side - full_stride)) | (middle[y] << full_stride) |
                            (right[y] << (tile_side + full_stride));
        }
    }
    return rows;
}

/// The block that the live cell (x, y) is part of, unless another cell lies within 2 of the block.
std::optional<SmallBlock> lone_block_at(const std::array<Row, window_side>& rows, int x, int y) {
    const Row nearby = bits_between(x - 2, x + 3);
    Row columns = 0;
    int top = y;
    for (int row = y + 2; row >= y - 2; --row) {
        columns |= rows[row] & nearby;
        top = (rows[row] & nearby) != 0 ? row : top;
    }
    const int left = std::countr_zero(columns);
    SmallBlock block{{left, top}};
    for (int row = -2; row < glider_side + 2; ++row) {
        const Row cells = rows[top + row] & bits_between(left - 2, left + glider_side + 2);
        const bool inside = row >= 0 && row < glider_side;
        if ((cells & ~(inside ? Row{7} << left : 0)) != 0) {
            return std::nullopt;
        }
        block.cells |= inside ? cells >> left << (glider_side * row) : 0;
    }
    return block;
}

} // namespace

/// The octagon around some places, each of which stands for a tile's worth of cells.
class Escapees::Core {
public:
    Core() { reach_.fill(-2 * Box::far); }

    bool contains(Point place) const {
        bool inside = true;
#pragma GCC unroll 8
        for (const Point side : sides) {
            inside = inside && gap(side, place) <= 0;
        }
        return inside;
    }
    void add(Point place) {
        for (const Point side : sides) {
            reach_[number_of(side)] += std::max<std::int64_t>(gap(side, place), 0);
        }
    }
    /// For how many generations nothing from here can reach `glider`. It counts only the sides that
    /// the glider is not approaching, so that it stays safe for ever if the core settles.
    std::int64_t safe_time(const Glider& glider, std::int64_t time) const {
        // Half a tile, a glider, its neighbours and a pass, and some to spare.
        constexpr std::int64_t margin = 40;
        const Point place = glider.lap_start(time);
        const auto [x, y] = glider.heading();
        const std::int64_t ahead =
            std::max({gap({x, 0}, place), gap({0, y}, place), gap({x, y}, place) / 2}) - margin;
        const std::int64_t aside =
            (std::max(gap({x, -y}, place), gap({-x, y}, place)) / 2) - margin;
        // Flying away from a side undoes a quarter of the spread.
        return std::max(ahead + (ahead / 3), aside);
    }

private:
    static constexpr std::array<Point, 8> sides = {
        {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

    static std::size_t number_of(Point side) { return (3 * side.y) + side.x + 4; }
    std::int64_t gap(Point side, Point place) const {
        return (side.x * place.x) + (side.y * place.y) - reach_[number_of(side)];
    }

    std::array<std::int64_t, 9> reach_{};
};

void Escapees::review(TileMap& map, Phase phase) {
    if (!forms_) {
        forms_.emplace(rule_);
    }
    if (forms_->empty()) {
        next_review_ = never;
        return;
    }
    Core core;
    const std::vector<Glider> on_tiles = find_free_gliders(map, phase, core);
    const double generations_per_cost =
        static_cast<double>(time_ - last_review_) / static_cast<double>(work_ + 1);
    const auto interval =
        std::max(shortest_interval,
                 static_cast<std::int64_t>(review_cost_ * generations_per_cost / review_share));

    std::int64_t wait = interval;
    for (std::size_t i = size(); i-- > 0;) {
        if (const std::int64_t safe = core.safe_time(gliders_[i], time_); safe >= interval / 4) {
            wait = std::min(wait, safe);
        } else {
            flip(gliders_[i], map, phase);
            gliders_[i] = gliders_.back();
            gliders_.pop_back();
            totals_are_stale_ = true;
        }
    }
    for (const Glider& glider : on_tiles) {
        const std::int64_t safe = core.safe_time(glider, time_);
        // A glider takes little room here, but about half a tile's in a copy of the cells.
        if (safe >= interval / 3 && map.has_room(tiles_per_flip + (8 * size()))) {
            wait = std::min(wait, safe);
            gliders_.reserve(std::bit_ceil(size() + 1));
            flip(glider, map, phase);
            gliders_.push_back(glider);
            count_in(glider);
        }
    }
    last_review_ = time_;
    next_review_ = time_ + wait;
    work_ = 0;
}

std::vector<Glider> Escapees::find_free_gliders(const TileMap& map, Phase phase, Core& core) {
    constexpr std::uint64_t most_cells_of_gliders = 40;
    review_cost_ = (cost_per_tile * map.end()) + (cost_per_glider * static_cast<double>(size()));
    std::vector<TileIndex> outlying;
    // The newest tiles tend to be the outermost, and rule out the most.
    for (TileIndex tile = map.end() - 1; tile > 0; --tile) {
        const Point middle = middle_of_tile(map, phase, tile);
        if (core.contains(middle) || map.rows(tile, phase).merged() == 0) {
            continue;
        }
        if (map.is_awake(tile) && count_cells(map.rows(tile, phase)) <= most_cells_of_gliders) {
            outlying.push_back(tile);
        } else {
            core.add(middle);
        }
    }
    std::vector<Glider> found;
    for (const TileIndex tile : outlying) {
        const Point middle = middle_of_tile(map, phase, tile);
        if (!core.contains(middle)) {
            review_cost_ += cost_per_examined_tile;
            if (!find_gliders_in(map, phase, tile, found)) {
                core.add(middle);
            }
        }
    }
    drop_those_that_may_meet(found, core);
    return found;
}

/// Adds the gliders whose first cell is in `tile`. False if it has any other kind of cell.
bool Escapees::find_gliders_in(const TileMap& map, Phase phase, TileIndex tile,
                               std::vector<Glider>& found) const {
    const std::array<Row, window_side> rows = surroundings(map, phase, tile);
    const Point corner = corner_of(map.place(tile), phase);
    std::array<Row, window_side> unexplained = rows;
    for (int y = full_stride; y < full_stride + tile_side; ++y) {
        while (const Row rest = unexplained[y] & (whole_row << full_stride)) {
            const int x = std::countr_zero(rest);
            const std::optional<SmallBlock> block = lone_block_at(rows, x, y);
            if (!block) {
                return false;
            }
            const auto [left, top] = block->corner;
            const std::optional<Glider> glider = forms_->recognise(
                {{corner.x + left - full_stride, corner.y + top - full_stride}, block->cells},
                time_);
            if (!glider) {
                return false;
            }
            if (y == top && x == left + std::countr_zero(block->cells)) {
                found.push_back(*glider);
            }
            for (int row = 0; row < glider_side; ++row) {
                unexplained[top + row] &= ~(block->row(row) << left);
            }
        }
    }
    return true;
}

/// Those join the core.
void Escapees::drop_those_that_may_meet(std::vector<Glider>& found, Core& core) {
    Box around = no_bounds;
    for (const Glider& glider : found) {
        around = around.joined(Box::square(glider.lap_start(time_), 1).grown(tile_side));
    }
    // Gliders all have one speed, so an escapee that is ahead along either side stays ahead.
    std::vector<Glider> all = std::exchange(found, {});
    const std::size_t count = all.size();
    std::ranges::copy_if(gliders_, std::back_inserter(all), [&](const Glider& glider) {
        const auto [x, y] = glider.lap_start(time_);
        return (glider.heading().x > 0 ? x < around.right : x >= around.left) &&
               (glider.heading().y > 0 ? y < around.bottom : y >= around.top);
    });
    review_cost_ += cost_per_track * std::pow(static_cast<double>(all.size()), 1.5);
    std::vector<Track> tracks(all.size());
    std::ranges::transform(all, tracks.begin(),
                           [&](const Glider& glider) { return track_from(glider, time_); });
    TrackIndex index(std::move(tracks));
    for (std::size_t i = 0; i < count; ++i) {
        const Point place = all[i].lap_start(time_);
        // Where the index is coarse, it only says which to measure again from close by.
        const auto meets = [&](const Glider& other) {
            return &other != &all[i] &&
                   track_from(all[i], time_, place)
                       .meets(track_from(other, time_, place), interaction_reach);
        };
        if (core.contains(place) ||
            (index.any_meets(i, interaction_reach) &&
             (coarseness_at(place) == Point{} || std::ranges::any_of(all, meets)))) {
            core.add(place);
        } else {
            found.push_back(all[i]);
        }
    }
}

/// Takes a glider off the tiles or puts it on them, wholly or not at all.
void Escapees::flip(const Glider& glider, TileMap& map, Phase phase) const {
    const SmallBlock block = glider.at(time_);
    map.reserve(tiles_per_flip);
    const std::array<std::uint64_t, glider_side> rows = {block.row(0), block.row(1), block.row(2)};
    map.flip(block.corner, rows, glider_side, phase);
}

void Escapees::count_in(const Glider& glider) {
    for (int time = 0; time < lap_length; ++time) {
        const SmallBlock block = glider.at(time);
        const auto width = std::bit_width(block.row(0) | block.row(1) | block.row(2));
        const auto height = (std::bit_width(block.cells) + glider_side - 1) / glider_side;
        Box& bounds = totals_[time].bounds[glider.form->heading];
        bounds = bounds.joined(Box::at(block.corner, width, height));
        totals_[time].population += std::popcount(block.cells);
    }
}

const Escapees::Totals& Escapees::totals() {
    if (std::exchange(totals_are_stale_, false)) {
        totals_ = {};
        std::ranges::for_each(gliders_, [&](const Glider& glider) { count_in(glider); });
    }
    return totals_[time_ % lap_length];
}

void Escapees::skip(const Integer& generations) {
    next_review_ = never;
    const Integer time = generations + time_;
    const bool is_far = time > Box::far / 8;
    far_laps_ += is_far ? time / lap_length : 0;
    time_ = (is_far ? time % lap_length : time).to_int64();
}

Box Escapees::near_bounds() {
    Box all = no_bounds;
    if (size() != 0 && !are_far()) {
        const std::int64_t laps = time_ / lap_length;
        for (std::size_t i = 0; const Box& start : totals().bounds) {
            const Point heading = headings[i++];
            all = all.joined(start.moved({laps * heading.x, laps * heading.y}));
        }
    }
    return all;
}

Piece Escapees::piece(std::size_t index) const {
    const SmallBlock block = gliders_[index].at(time_);
    return {block.corner, {{block.row(0), block.row(1), block.row(2)}}};
}

std::optional<Rect> Escapees::far_bounds() {
    const Integer laps = far_laps_ + (time_ / lap_length);
    std::optional<Rect> all;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (const Box& start = totals().bounds[i]; !start.empty()) {
            all = enclosing(all,
                            moved_by(start.to_rect(), laps * headings[i].x, laps * headings[i].y));
        }
    }
    return all;
}

Cells Escapees::far_cells() const {
    Cells all;
    for (std::size_t i = 0; i < headings.size() && are_far(); ++i) {
        const auto fetch = [&](std::size_t index, const Box& /*area*/, Piece& fetched) {
            fetched = piece(index);
            return gliders_[index].form->heading == i;
        };
        all = all | gather_pieces({size(), fetch})
                        .translated(far_laps_ * headings[i].x, far_laps_ * headings[i].y);
    }
    return all;
}

} // namespace vivace::detail::sparse
