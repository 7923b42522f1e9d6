#include "engine/arena/arena.hpp"

#include <algorithm>
#include <utility>

#include "engine/cycle_finder.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t halo = ArenaState::halo;
constexpr std::int64_t tile_side = ArenaState::tile_side;
/// Activity cannot cross this many tiles in the longest run.
constexpr std::int64_t rim_tiles = 3;
constexpr std::uint64_t inner_tiles = low_bits(ArenaState::tiles_per_side - (2 * rim_tiles))
                                      << rim_tiles;

std::uint64_t bits_from_to(std::int64_t first, std::int64_t last) {
    return (~std::uint64_t{0} << first) & (~std::uint64_t{0} >> (word_bits - 1 - last));
}

/// The bits of a strip's rows that lie in `box`, which overlaps it.
inline ArenaState::Row columns_in(const Box& box, std::int64_t strip) {
    const std::int64_t left = strip * tile_side;
    return bits_from_to(std::max<std::int64_t>(box.low.x - left, 0),
                        std::min(box.high.x - left, tile_side - 1))
           << halo;
}

} // namespace

void TileSet::clear() {
    for_each_strip([&](int x) { tiles[x] = 0; });
    strips = 0;
}

int TileSet::count() const {
    int total = 0;
    for_each_strip([&](int x) { total += std::popcount(tiles[x]); });
    return total;
}

Arena::Arena(const TwoStateRule& rule)
    : kernel_(pick_arena_kernel()),
      pages_(sizeof(Row) * ArenaState::strip_stride * ArenaState::tiles_per_side),
      state_{CompiledRule(rule), pages_.as<Row>(), pages_.as<Row>() + ArenaState::strip_rows,
             &tile_sets_.front(), &tile_sets_.back()} {
    for (std::int64_t y = 0; y < std::ssize(row_places_); ++y) {
        const std::int64_t plane = (y + halo) % kernel_.planes;
        row_places_[y] =
            (plane * ArenaState::strip_rows / kernel_.planes) + ((y + halo) / kernel_.planes);
    }
}

Box Arena::box_of_tile(Point tile) {
    const Point corner{tile.x * tile_side, tile.y * tile_side};
    return {corner, {corner.x + tile_side - 1, corner.y + tile_side - 1}};
}

void Arena::reset(const SoupRows& soup) {
    state_.touched.for_each_strip([&](int x) {
        const std::uint64_t tiles = state_.touched.tiles[x];
        const std::int64_t top = std::countr_zero(tiles) * tile_side;
        const std::int64_t rows = (std::bit_width(tiles) * tile_side) - top;
        for (std::int64_t y = top; y < top + kernel_.planes; ++y) {
            std::fill_n(state_.present + place_of(x, y), rows / kernel_.planes, 0);
            std::fill_n(state_.previous + place_of(x, y), rows / kernel_.planes, 0);
        }
    });
    state_.awake->clear();
    state_.touched.clear();
    state_.touched_rows = 0;

    // Centred, it wakes no other tile.
    const Box place = box_of_tile(middle_tile).grown(-halo);
    for (std::int64_t y = 0; y < std::ssize(soup); ++y) {
        state_.present[place_of(middle_tile.x, place.low.y + y)] = Row{soup[y]} << (2 * halo);
    }
    wake(place.grown(halo));
}

bool Arena::flip(const Shape& cells) {
    if (cells.empty()) {
        return true;
    }
    const Box felt = box_of(cells).grown(halo);
    const Box inside =
        Box{{0, 0},
            box_of_tile({ArenaState::tiles_per_side - 1, ArenaState::tiles_per_side - 1}).high}
            .grown(-rim_tiles * tile_side);
    if (!inside.contains(felt.low) || !inside.contains(felt.high)) {
        return false;
    }
    for (const Point cell : cells) {
        state_.present[place_of(cell.x / tile_side, cell.y)] ^= Row{1}
                                                                << (halo + cell.x % tile_side);
    }
    wake(felt);
    return true;
}

void Arena::wake(const Box& box) {
    const std::uint64_t rows = bits_from_to(box.low.y / tile_side, box.high.y / tile_side);
    for (std::int64_t strip = box.low.x / tile_side; strip <= box.high.x / tile_side; ++strip) {
        state_.awake->add(strip, rows);
        state_.touched.add(strip, rows);
    }
    state_.touched_rows |= rows;
}

bool Arena::has_room() const {
    return ((state_.touched.strips | state_.touched_rows) & ~inner_tiles) == 0;
}

inline Box Arena::clipped(const Box& box) const {
    const Box all = extent();
    const Box both{{std::max(box.low.x, all.low.x), std::max(box.low.y, all.low.y)},
                   {std::min(box.high.x, all.high.x), std::min(box.high.y, all.high.y)}};
    const Box none{{tile_side, tile_side}, {0, 0}};
    return both.width() > 0 && both.height() > 0 ? both : none;
}

bool Arena::is_empty(const Box& box) const {
    const Box area = clipped(box);
    Row found = 0;
    for (std::int64_t strip = area.low.x / tile_side; strip <= area.high.x / tile_side; ++strip) {
        Row any = 0;
        for (std::int64_t y = area.low.y; y <= area.high.y; ++y) {
            any |= state_.present[place_of(strip, y)];
        }
        found |= any & columns_in(area, strip);
    }
    return found == 0;
}

std::optional<Box> Arena::bounds_in(const Box& box) const {
    const Box area = clipped(box);
    Box found{{area.high.x, 0}, {area.low.x, 0}};
    std::uint64_t rows = 0;
    for (std::int64_t strip = area.low.x / tile_side; strip <= area.high.x / tile_side; ++strip) {
        const Row wanted = columns_in(area, strip);
        Row columns = 0;
        std::uint64_t own_rows = 0;
        for (std::int64_t y = area.high.y; y >= area.low.y; --y) {
            const Row row = state_.present[place_of(strip, y)] & wanted;
            columns |= row;
            own_rows = (2 * own_rows) + (row != 0 ? 1 : 0);
        }
        if (columns != 0) {
            const std::int64_t left = (strip * tile_side) - halo;
            found.low.x = std::min(found.low.x, left + std::countr_zero(columns));
            found.high.x = left + std::bit_width(columns) - 1;
            rows |= own_rows;
        }
    }
    found.low.y = area.low.y + std::countr_zero(rows);
    found.high.y = area.low.y + 63 - std::countl_zero(rows);
    return rows != 0 ? std::optional(found) : std::nullopt;
}

void Arena::list_from(const Row* buffer, const Box& box, Shape& cells) const {
    const Box area = clipped(box);
    const std::int64_t first = area.low.x / tile_side;
    const std::int64_t last = area.high.x / tile_side;
    cells.clear();
    for (std::int64_t y = area.low.y; y <= area.high.y; ++y) {
        for (std::int64_t strip = first; strip <= last; ++strip) {
            for (Row row = buffer[place_of(strip, y)] & columns_in(area, strip); row != 0;
                 row &= row - 1) {
                cells.push_back({(strip * tile_side) + std::countr_zero(row) - halo, y});
            }
        }
    }
}

std::uint64_t Arena::fingerprint() const {
    std::uint64_t hash = 0;
    state_.awake->for_each([&](Point tile) {
        for (std::int64_t y = tile.y * tile_side; y < (tile.y + 1) * tile_side; ++y) {
            hash = std::rotl(hash, 5) ^ state_.present[place_of(tile.x, y)];
        }
        hash = mix_bits(hash + (tile.x * ArenaState::tiles_per_side) + tile.y);
    });
    return hash;
}

bool Arena::split(const std::function<void(const Shape&)>& visit) {
    occupied_.clear();
    flooded_ = {};
    kernel_.mark_envelope(state_, occupied_);
    bool fits = true;
    occupied_.for_each([&](Point tile) {
        for (std::int64_t y = tile.y * tile_side; y < (tile.y + 1) * tile_side; ++y) {
            while (state_.previous[place_of(tile.x, y)] != 0 && fits) {
                fits = take_part(tile.x, y);
                if (fits) {
                    visit(part_);
                }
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

/// Floods the envelope from its first cell in a row, erases what it reaches, and lists the live
/// cells there in `part_`.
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

    part_.clear();
    for (std::int64_t i = top; i <= bottom; ++i) {
        const Word flooded = std::exchange(flooded_[i], 0);
        if ((flooded & outer_columns) != 0) {
            return false;
        }
        Row* const envelope = state_.previous + place_of(strip, offset + i);
        envelope[-ArenaState::strip_stride] &= ~static_cast<Row>(flooded << 8U);
        envelope[0] &= ~static_cast<Row>(flooded >> 16U);
        envelope[ArenaState::strip_stride] &= ~static_cast<Row>(flooded >> 40U);
        for (Word row = flooded & wide_row(state_.present, strip, offset + i); row != 0;
             row &= row - 1) {
            part_.push_back({std::countr_zero(row), i});
        }
    }
    part_ = anchored(std::move(part_));
    return true;
}

} // namespace vivace::detail
