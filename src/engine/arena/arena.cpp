#include "engine/arena/arena.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/recurrence/cycle_finder.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t halo = ArenaState::halo;
constexpr std::int64_t tile_width = ArenaState::tile_width;
constexpr std::int64_t tile_height = ArenaState::tile_height;
/// Activity cannot cross this many cells in the longest run.
constexpr std::int64_t rim = 72;
constexpr Box inside_rim =
    Box::at({}, TileSet::strips* tile_width, TileSet::rows* tile_height).grown(-rim);
/// Has no cells, and its corners lie in the arena.
constexpr Box no_cells = Box::at(Arena::centre, 1 - tile_width, 0);

std::uint64_t bits_from_to(std::int64_t first, std::int64_t last) {
    return (~std::uint64_t{0} << first) & (~std::uint64_t{0} >> (word_bits - 1 - last));
}

/// The bits of a strip's rows that lie in `box`, which overlaps it.
inline ArenaState::Row columns_in(const Box& box, std::int64_t strip) {
    const std::int64_t left = strip * tile_width;
    return bits_from_to(std::max<std::int64_t>(box.left - left, 0),
                        std::min(box.right - left, tile_width) - 1)
           << halo;
}

} // namespace

Arena::Arena(const TwoStateRule& rule)
    : rule_(rule), kernel_(pick_arena_kernel()),
      pages_(sizeof(Row) * ArenaState::strip_stride * TileSet::strips),
      state_{pages_.as<Row>(), pages_.as<Row>() + ArenaState::strip_rows}, extent_(no_cells) {
    for (std::int64_t y = 0; y < std::ssize(row_places_); ++y) {
        const std::int64_t plane = (y + halo) % kernel_.planes;
        row_places_[y] =
            (plane * ArenaState::strip_rows / kernel_.planes) + ((y + halo) / kernel_.planes);
    }
}

Box Arena::box_of_tile(Point tile) {
    return Box::at({tile.x * tile_width, tile.y * tile_height}, tile_width, tile_height);
}

Point Arena::centring(const Shape& cells) {
    const Box box = cells.empty() ? Box{} : box_of(cells);
    return {centre.x - (box.width() / 2) - box.left, centre.y - (box.height() / 2) - box.top};
}

void Arena::reset() {
    state_.touched.for_each_word([&](Point first, std::uint64_t tiles) {
        const std::int64_t top = (first.y + std::countr_zero(tiles)) * tile_height;
        const std::int64_t rows = ((first.y + std::bit_width(tiles)) * tile_height) - top;
        for (std::int64_t y = top; y < top + kernel_.planes; ++y) {
            std::fill_n(state_.present + place_of(first.x, y), rows / kernel_.planes, 0);
            std::fill_n(state_.previous + place_of(first.x, y), rows / kernel_.planes, 0);
        }
    });
    state_.awake.clear();
    state_.touched.clear();
    state_.touched_rows = {};
    extent_ = no_cells;
}

bool Arena::flip(const Shape& cells, Point offset) {
    if (cells.empty()) {
        return true;
    }
    const Box felt = box_of(cells).grown(halo).moved(offset);
    if (!inside_rim.contains(felt)) {
        return false;
    }
    for (const Point cell : cells) {
        const auto x = static_cast<std::uint32_t>(cell.x + offset.x);
        state_.present[place_of(x / tile_width, cell.y + offset.y)] ^= Row{1}
                                                                       << (halo + x % tile_width);
    }
    wake(felt);
    return true;
}

void Arena::advance(std::span<Arena* const> arenas, std::int64_t generations) {
    std::array<ArenaState*, most_together> states{};
    std::ranges::transform(arenas, states.begin(), [](Arena* arena) { return &arena->state_; });
    if (!arenas.empty()) {
        const Arena& first = *arenas.front();
        first.kernel_.advance(first.rule_, std::span(states).first(arenas.size()),
                              static_cast<int>(generations / round_length));
    }
    for (Arena* const arena : arenas) {
        arena->measure_extent();
    }
}

void Arena::wake(const Box& box) {
    for (std::int64_t y = box.top / tile_height; y <= (box.bottom - 1) / tile_height; ++y) {
        for (std::int64_t strip = box.left / tile_width; strip <= (box.right - 1) / tile_width;
             ++strip) {
            state_.awake.add({strip, y}, 1);
            state_.touched.add({strip, y}, 1);
        }
        state_.touched_rows[y / 64] |= std::uint64_t{1} << (y % 64);
    }
    measure_extent();
}

void Arena::measure_extent() {
    const auto& bands = state_.touched.bands;
    const auto& rows = state_.touched_rows;
    if (const std::uint64_t strips = bands[0].used | bands[1].used | bands[2].used; strips != 0) {
        const int top = rows[0] != 0 ? 0 : rows[1] != 0 ? 1 : 2;
        const int bottom = rows[2] != 0 ? 2 : rows[1] != 0 ? 1 : 0;
        const Box first =
            box_of_tile({std::countr_zero(strips), (64 * top) + std::countr_zero(rows[top])});
        const Box last = box_of_tile(
            {63 - std::countl_zero(strips), (64 * bottom) + 63 - std::countl_zero(rows[bottom])});
        extent_ = {first.left, first.top, last.right, last.bottom};
    }
}

bool Arena::has_room() const {
    return inside_rim.contains(extent_);
}

inline Box Arena::clipped(const Box& box) const {
    const Box both = box.clipped(extent_);
    return both.empty() ? no_cells : both;
}

bool Arena::is_empty(const Box& box) const {
    const Box area = clipped(box);
    Row found = 0;
    for (std::int64_t strip = area.left / tile_width; strip <= (area.right - 1) / tile_width;
         ++strip) {
        Row any = 0;
        for (std::int64_t y = area.top; y < area.bottom; ++y) {
            any |= state_.present[place_of(strip, y)];
        }
        found |= any & columns_in(area, strip);
    }
    return found == 0;
}

std::optional<Box> Arena::bounds_in(const Box& box) const {
    const Box area = clipped(box);
    Box found{area.right, 0, area.left, 0};
    std::uint64_t rows = 0;
    for (std::int64_t strip = area.left / tile_width; strip <= (area.right - 1) / tile_width;
         ++strip) {
        const Row wanted = columns_in(area, strip);
        Row columns = 0;
        std::uint64_t own_rows = 0;
        for (std::int64_t y = area.bottom - 1; y >= area.top; --y) {
            const Row row = state_.present[place_of(strip, y)] & wanted;
            columns |= row;
            own_rows = (2 * own_rows) + (row != 0 ? 1 : 0);
        }
        if (columns != 0) {
            const std::int64_t left = (strip * tile_width) - halo;
            found.left = std::min(found.left, left + std::countr_zero(columns));
            found.right = left + std::bit_width(columns);
            rows |= own_rows;
        }
    }
    found.top = area.top + std::countr_zero(rows);
    found.bottom = area.top + 64 - std::countl_zero(rows);
    return rows != 0 ? std::optional(found) : std::nullopt;
}

void Arena::list_from(const Row* buffer, const Box& box, Shape& cells) const {
    const Box area = clipped(box);
    const std::int64_t first = area.left / tile_width;
    const std::int64_t last = (area.right - 1) / tile_width;
    cells.clear();
    for (std::int64_t y = area.top; y < area.bottom; ++y) {
        for (std::int64_t strip = first; strip <= last; ++strip) {
            for (Row row = buffer[place_of(strip, y)] & columns_in(area, strip); row != 0;
                 row &= row - 1) {
                cells.emplace_back((strip * tile_width) + std::countr_zero(row) - halo, y);
            }
        }
    }
}

std::uint64_t Arena::fingerprint() const {
    std::uint64_t hash = 0;
    state_.awake.for_each([&](Point tile) {
        for (std::int64_t y = tile.y * tile_height; y < (tile.y + 1) * tile_height; ++y) {
            hash = std::rotl(hash, 5) ^ state_.present[place_of(tile.x, y)];
        }
        hash = mix_bits(hash + (tile.x * TileSet::rows) + tile.y);
    });
    return hash;
}

bool Arena::split() {
    small_parts_.clear();
    large_parts_.clear();
    occupied_.clear();
    flooded_ = {};
    kernel_.mark_envelope(rule_, state_, occupied_);
    bool fits = true;
    occupied_.for_each([&](Point tile) {
        for (std::int64_t y = tile.y * tile_height; y < (tile.y + 1) * tile_height; ++y) {
            while (state_.previous[place_of(tile.x, y)] != 0 && fits) {
                fits = take_part(tile.x, y);
            }
        }
    });
    return fits;
}

/// A strip's row, in bits 20 to 43, between 20 cells from each of its neighbours.
Word Arena::wide_row(const Row* buffer, std::int64_t strip, std::int64_t y) const {
    const Row* const row = buffer + place_of(strip, y);
    return Word{row[-ArenaState::strip_stride]} >> 8U | Word{*row} << 16U |
           Word{row[ArenaState::strip_stride]} << 40U;
}

/// Floods the envelope from its first cell in a row, erases what it reaches, and adds the live
/// cells there to the parts.
bool Arena::take_part(std::int64_t strip, std::int64_t y) {
    constexpr std::int64_t reach = interaction_reach;
    constexpr std::int64_t start = flood_rows / 2;
    constexpr Word outer_columns = 0xC000'0000'0000'0003;
    const std::int64_t offset = y - start;

    const Row seeds = state_.previous[place_of(strip, y)];
    flooded_[start] = Word{seeds & -seeds} << 16U;
    std::int64_t top = start;
    std::int64_t bottom = start;
    for (Word gained = 1; gained != 0;) {
        gained = 0;
        Word two_above = 0;
        Word above = 0;
        for (std::int64_t i = top - reach; i <= bottom + reach; ++i) {
            if (i < 0 || i + reach >= flood_rows) {
                return false;
            }
            Word near = two_above | flooded_[i] | flooded_[i + 1] | flooded_[i + 2] | above;
            near |= near << 1U | near >> 1U;
            near |= near << 1U | near >> 1U;
            const Word reached = near & wide_row(state_.previous, strip, offset + i);
            gained |= reached ^ flooded_[i];
            two_above = std::exchange(above, flooded_[i] = reached);
            top = reached != 0 ? std::min(top, i) : top;
            bottom = reached != 0 ? std::max(bottom, i) : bottom;
        }
    }

    for (std::int64_t i = top; i <= bottom; ++i) {
        const Word flooded = flooded_[i];
        if ((flooded & outer_columns) != 0) {
            return false;
        }
        Row* const envelope = state_.previous + place_of(strip, offset + i);
        envelope[-ArenaState::strip_stride] &= ~static_cast<Row>(flooded << 8U);
        envelope[0] &= ~static_cast<Row>(flooded >> 16U);
        envelope[ArenaState::strip_stride] &= ~static_cast<Row>(flooded >> 40U);
        flooded_[i] &= wide_row(state_.present, strip, offset + i);
    }
    add_part(std::span(flooded_).subspan(top, bottom + 1 - top),
             {(strip * tile_width) - 20, offset + top});
    return true;
}

/// Also clears `rows`.
void Arena::add_part(std::span<Word> rows, Point corner) {
    Word columns = 0;
    for (const Word row : rows) {
        columns |= row;
    }
    const int left = std::countr_zero(columns);
    if (rows.size() <= 8 && columns >> left < 256) {
        std::uint64_t mask = 0;
        for (std::size_t y = 0; y < rows.size(); ++y) {
            mask |= std::exchange(rows[y], 0) >> left << (8 * y);
        }
        small_parts_.push_back({mask, {corner.x + left, corner.y}});
        return;
    }
    Shape& cells = large_parts_.emplace_back();
    for (std::int64_t y = 0; y < std::ssize(rows); ++y) {
        for (Word row = std::exchange(rows[y], 0); row != 0; row &= row - 1) {
            cells.emplace_back(corner.x + std::countr_zero(row), corner.y + y);
        }
    }
}

} // namespace vivace::detail
