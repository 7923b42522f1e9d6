/// A fixed patch of the plane, on which one soup after another runs at the cost of its activity.
///
/// It has 64 x 192 tiles of 24 x 8 cells. A round takes a window of three tiles, one above the
/// other, with 4 more cells on every side, 32 rows of 32 bits, through 4 generations in registers,
/// which leaves just those tiles right. If all within 4 cells of a tile is as it was a round ago,
/// the result is known, so the tile sleeps: still lifes and blinkers cost nothing. A window starts
/// wherever a tile is awake, so it follows the activity up and down. Rounds read one buffer and
/// write the other, and a sleeping tile is the same in both, so nothing is copied.
///
/// A column of tiles, a strip, is stored as one 32-bit word per row with its cells in bits 4 to 27,
/// so a window is three loads per vector. Its rows are dealt into as many planes as a window has
/// vectors, which is the order that kernel/rows-inl.h wants.
///
/// A window's generations are one long chain of dependent gates, and a round of one soup has only a
/// few windows, each of which waits for the round before. So several arenas advance together, and
/// their windows go through the gates side by side.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/system/pages.hpp"
#include "engine/arena/arena_state.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

class Arena {
public:
    /// Cells that fit 8 x 8: bit 8y + x of `mask` is the cell at `corner` + (x, y).
    struct SmallPart {
        std::uint64_t mask;
        Point corner;
    };

    static constexpr int most_together = ArenaState::most_together;
    static constexpr std::int64_t tile_width = ArenaState::tile_width;
    static constexpr std::int64_t tile_height = ArenaState::tile_height;
    static constexpr std::int64_t round_length = ArenaState::halo;
    /// The most generations for which `has_room` answers.
    static constexpr std::int64_t longest_run = 32;
    static constexpr Point centre{(TileSet::strips / 2 * tile_width) + 12,
                                  (TileSet::rows / 2 * tile_height) + 12};

    explicit Arena(const TwoStateRule& rule);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    static Box box_of_tile(Point tile);

    /// The shift that puts `cells` on the centre, where a 16 x 16 soup takes one window.
    static Point centring(const Shape& cells);

    void reset();
    /// Flips the cells, unless that would leave no room, and then it returns false.
    bool flip(const Shape& cells, Point offset = {});
    /// The arenas have one rule. `generations` is a whole number of rounds, and each has room.
    static void advance(std::span<Arena* const> arenas, std::int64_t generations);

    /// Whether everything is far enough from the rim.
    bool has_room() const;
    const TileSet& awake() const { return state_.awake; }
    const TileSet& touched() const { return state_.touched; }
    /// Holds every live cell.
    const Box& extent() const { return extent_; }

    /// These take any box, and the last gives the cells as they were a round ago.
    bool is_empty(const Box& box) const;
    /// Around the live cells in `box`, which is at most 64 rows high.
    std::optional<Box> bounds_in(const Box& box) const;
    void list(const Box& box, Shape& cells) const { list_from(state_.present, box, cells); }
    void list_previous(const Box& box, Shape& cells) const {
        list_from(state_.previous, box, cells);
    }
    /// Of the tiles that are awake.
    std::uint64_t fingerprint() const;

    /// Once all tiles sleep, finds the groups of cells that never share a neighbour with the
    /// others. Returns false, in mid-way, on meeting one that is too large. Either way the arena
    /// can then be listed and reset, but not advanced.
    bool split();
    const std::vector<SmallPart>& small_parts() const { return small_parts_; }
    const std::vector<Shape>& large_parts() const { return large_parts_; }

private:
    using Row = ArenaState::Row;

    static constexpr std::int64_t flood_rows = 48;

    std::ptrdiff_t place_of(std::int64_t strip, std::int64_t y) const {
        return (strip * ArenaState::strip_stride) + row_places_[y];
    }
    void wake(const Box& box);
    void measure_extent();
    Box clipped(const Box& box) const;
    void list_from(const Row* buffer, const Box& box, Shape& cells) const;
    Word wide_row(const Row* buffer, std::int64_t strip, std::int64_t y) const;
    bool take_part(std::int64_t strip, std::int64_t y);
    void add_part(std::span<Word> rows, Point corner);

    CompiledRule rule_;
    ArenaKernel kernel_;
    std::array<std::uint16_t, tile_height * TileSet::rows> row_places_{};
    Pages pages_;
    ArenaState state_;
    Box extent_{};
    TileSet occupied_;
    std::array<Word, flood_rows> flooded_{};
    std::vector<SmallPart> small_parts_;
    std::vector<Shape> large_parts_;
};

} // namespace vivace::detail
