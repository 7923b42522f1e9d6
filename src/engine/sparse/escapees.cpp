#include "engine/sparse/escapees.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "pattern/areas.hpp"
#include "pattern/packed/bits.hpp"

namespace vivace::detail::sparse {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
constexpr std::array<Point, 4> headings = {{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
/// The most tiles that flipping a glider can make.
constexpr std::size_t tiles_per_flip = 16;

/// What the parts of a review cost, in tiles computed, and the share of the time that it may take.
constexpr double cost_per_tile = 0.15;
constexpr double cost_per_examined_tile = 6;
constexpr double cost_per_glider = 0.3;
constexpr double cost_per_pair = 0.1;
constexpr double review_share = 0.05;

std::size_t heading_number(const Glider& glider) {
    return std::ranges::find(headings, glider.form->heading) - headings.begin();
}

Point middle_of_tile(const TileMap& map, Phase phase, TileIndex tile) {
    const Point corner = corner_of(map.place(tile), phase);
    return {corner.x + (tile_side / 2), corner.y + (tile_side / 2)};
}

/// A tile with `full_stride` cells of its neighbours on every side.
std::array<Row, window_side> surroundings(const TileMap& map, Phase phase, Point place) {
    std::array<Row, window_side> rows{};
    for (int down = -1; down <= 1; ++down) {
        const auto cells = [&](int across) -> const TileCells& {
            return map.rows(map.find({place.x + across, place.y + down}), phase);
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
        for (std::size_t i = 0; i < sides.size(); ++i) {
            inside = inside && along(sides[i], place) <= reach_[i];
        }
        return inside;
    }
    void add(Point place) {
        for (std::size_t i = 0; i < sides.size(); ++i) {
            reach_[i] = std::max(reach_[i], along(sides[i], place));
        }
    }
    /// For how many generations nothing from here can reach `glider`. It counts only the sides that
    /// the glider is not approaching, so that it stays safe for ever if the core settles.
    std::int64_t safe_time(const Glider& glider, std::int64_t time) const {
        // Half a tile, a glider, its neighbours and a pass, and then enough that whatever comes
        // out of the core later cannot meet a glider of its own heading.
        constexpr std::int64_t margin = 40;
        const Point place = glider.at(time).corner;
        std::int64_t longest = 0;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const std::int64_t gap = along(sides[i], place) - reach_[i];
            if (const std::int64_t flight = along(sides[i], glider.form->heading); flight >= 0) {
                // A glider that flies away from this side undoes a quarter of the spread.
                const std::int64_t lead = (i < 4 ? gap : gap / 2) - margin;
                longest = std::max(longest, lead + (flight > 0 ? lead / 3 : 0));
            }
        }
        return longest;
    }

private:
    static constexpr std::array<Point, 8> sides = {
        {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

    static std::int64_t along(Point side, Point place) {
        return (side.x * place.x) + (side.y * place.y);
    }

    std::array<std::int64_t, sides.size()> reach_{};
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
    for (std::vector<Glider>& stream : by_heading_) {
        for (std::size_t i = stream.size(); i-- > 0;) {
            const std::int64_t safe = core.safe_time(stream[i], time_);
            if (safe >= interval / 4) {
                wait = std::min(wait, safe);
                continue;
            }
            flip(stream[i], map, phase);
            stream[i] = stream.back();
            stream.pop_back();
            totals_are_stale_ = true;
        }
    }
    for (const Glider& glider : on_tiles) {
        const std::int64_t safe = core.safe_time(glider, time_);
        // A glider takes little room here, but about half a tile's in a copy of the cells.
        if (safe >= interval / 3 && map.has_room(tiles_per_flip + (8 * size()))) {
            wait = std::min(wait, safe);
            std::vector<Glider>& stream = by_heading_[heading_number(glider)];
            stream.reserve(std::bit_ceil(stream.size() + 1));
            flip(glider, map, phase);
            stream.push_back(glider);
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
    drop_those_that_may_meet(found, map.end(), core);
    return found;
}

/// Adds the gliders whose first cell is in `tile`. False if it has any other kind of cell.
bool Escapees::find_gliders_in(const TileMap& map, Phase phase, TileIndex tile,
                               std::vector<Glider>& found) const {
    const std::array<Row, window_side> rows = surroundings(map, phase, map.place(tile));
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

/// Those join the core. So do all, if comparing them would cost more than a few passes.
void Escapees::drop_those_that_may_meet(std::vector<Glider>& found, std::size_t tiles, Core& core) {
    std::uint64_t pairs = 0;
    for (const Glider& glider : found) {
        pairs += found.size() + size() - by_heading_[heading_number(glider)].size();
    }
    const bool too_many = pairs > 64 * (std::uint64_t{tiles} + size() + 256);
    review_cost_ += too_many ? 0 : cost_per_pair * static_cast<double>(pairs);
    std::vector<Glider> free;
    for (const Glider& glider : found) {
        const auto meets = [&](const Glider& other) {
            return &other != &glider && may_meet(glider, other, time_);
        };
        bool is_free = !too_many && std::ranges::none_of(found, meets);
        for (std::size_t heading = 0; is_free && heading < headings.size(); ++heading) {
            is_free = heading == heading_number(glider) ||
                      std::ranges::none_of(by_heading_[heading], meets);
        }
        is_free ? free.push_back(glider) : core.add(glider.at(time_).corner);
    }
    found = std::move(free);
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
        const Box region = Box::at(block.corner, width, height);
        std::optional<Box>& bounds = totals_[time].bounds[heading_number(glider)];
        bounds = region.joined(bounds.value_or(region));
        totals_[time].population += std::popcount(block.cells);
    }
}

const Escapees::Totals& Escapees::totals() {
    if (std::exchange(totals_are_stale_, false)) {
        totals_ = {};
        for (const std::vector<Glider>& stream : by_heading_) {
            std::ranges::for_each(stream, [&](const Glider& glider) { count_in(glider); });
        }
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

std::size_t Escapees::size() const {
    return by_heading_[0].size() + by_heading_[1].size() + by_heading_[2].size() +
           by_heading_[3].size();
}

std::optional<Box> Escapees::bounds_of_stream(std::size_t heading) {
    const std::optional<Box>& start = totals().bounds[heading];
    if (!start) {
        return std::nullopt;
    }
    const std::int64_t laps = time_ / lap_length;
    return start->moved({laps * headings[heading].x, laps * headings[heading].y});
}

std::optional<Box> Escapees::near_bounds() {
    std::optional<Box> all;
    for (std::size_t i = 0; i < headings.size() && !are_far(); ++i) {
        if (const std::optional<Box> stream = bounds_of_stream(i)) {
            all = stream->joined(all.value_or(*stream));
        }
    }
    return all;
}

std::optional<Rect> Escapees::far_bounds() {
    std::optional<Rect> all;
    for (std::size_t i = 0; i < headings.size() && are_far(); ++i) {
        if (const std::optional<Box> stream = bounds_of_stream(i)) {
            all = enclosing(all, moved_by(stream->to_rect(), far_laps_ * headings[i].x,
                                          far_laps_ * headings[i].y));
        }
    }
    return all;
}

SmallBlock Escapees::block(std::size_t index) const {
    std::size_t heading = 0;
    for (; index >= by_heading_[heading].size(); ++heading) {
        index -= by_heading_[heading].size();
    }
    return by_heading_[heading][index].at(time_);
}

std::array<Escapees::Stream, 4> Escapees::streams() const {
    std::array<Stream, 4> streams{};
    std::size_t first = 0;
    for (std::size_t i = 0; i < streams.size(); ++i) {
        streams[i] = {first, by_heading_[i].size(), far_laps_ * headings[i].x,
                      far_laps_ * headings[i].y};
        first += by_heading_[i].size();
    }
    return streams;
}

} // namespace vivace::detail::sparse
