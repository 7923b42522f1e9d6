/// A fixed patch of the plane, on which one soup after another runs at the cost of its activity.
///
/// It has 64 x 64 tiles of 24 x 24 cells. A round takes a tile with 4 cells of its neighbours on
/// every side, 32 rows of 32 bits, through 4 generations in registers, which leaves just the tile
/// itself right. If that window is as it was a round ago, the result is known, so the tile sleeps:
/// still lifes and blinkers cost nothing. Rounds read one buffer and write the other, and a
/// sleeping tile is the same in both, so nothing is copied.
///
/// A column of tiles, a strip, is stored as one 32-bit word per row with its cells in bits 4 to 27,
/// so a window is three loads per vector. Its rows are dealt into as many planes as a window has
/// vectors, which is the order that kernel/window-inl.h wants.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/system/pages.hpp"
#include "kernel/circuit.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// A 16 x 16 soup: a word per row from the top, bit 0 leftmost.
using SoupRows = std::array<std::uint16_t, 16>;

/// Bit y of entry x is the tile in strip x.
struct TileSet {
    std::array<std::uint64_t, 64> tiles{};
    /// Which entries are not 0.
    std::uint64_t strips = 0;

    void add(std::int64_t strip, std::uint64_t more) {
        tiles[strip] |= more;
        strips |= std::uint64_t{more != 0} << strip;
    }
    void clear();
    int count() const;

    template <class Visit>
    void for_each_strip(const Visit& visit) const {
        for (std::uint64_t left = strips; left != 0; left &= left - 1) {
            visit(std::countr_zero(left));
        }
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for_each_strip([&](int x) {
            for (std::uint64_t left = tiles[x]; left != 0; left &= left - 1) {
                visit(Point{x, std::countr_zero(left)});
            }
        });
    }
};

/// What the vector code works on.
struct ArenaState {
    using Row = std::uint32_t;

    static constexpr int tiles_per_side = 64;
    static constexpr int tile_side = 24;
    /// In cells, and in generations per round.
    static constexpr int halo = 4;
    static constexpr Row tile_bits = ((Row{1} << tile_side) - 1) << halo;
    /// What a strip takes of one buffer. The two buffers take turns, strip by strip.
    static constexpr std::ptrdiff_t strip_rows = 1600;
    static constexpr std::ptrdiff_t strip_stride = 2 * strip_rows;

    CompiledRule rule;
    Row* present = nullptr;
    Row* previous = nullptr;
    TileSet* awake = nullptr;
    /// Empty between rounds.
    TileSet* spare = nullptr;
    /// Every tile that has been awake. No other has a live cell.
    TileSet touched{};
    /// The union of its strips.
    std::uint64_t touched_rows = 0;
};

struct ArenaKernel {
    int planes;
    /// Runs up to `rounds` rounds. No tile on the rim may wake before the last.
    void (*advance)(ArenaState& state, int rounds);
    /// Overwrites the previous buffer with the cells alive at any time in the next round.
    /// Adds the tiles that have some to `occupied`.
    void (*mark_envelope)(ArenaState& state, TileSet& occupied);
};

ArenaKernel pick_arena_kernel();

class Arena {
public:
    static constexpr std::int64_t tile_side = ArenaState::tile_side;
    static constexpr std::int64_t round_length = ArenaState::halo;
    /// The most generations for which `has_room` answers.
    static constexpr std::int64_t longest_run = 32;
    static constexpr Point middle_tile{ArenaState::tiles_per_side / 2,
                                       ArenaState::tiles_per_side / 2};

    explicit Arena(const TwoStateRule& rule);
    Arena(const Arena&) = delete;
    Arena(Arena&&) = delete;
    Arena& operator=(const Arena&) = delete;
    Arena& operator=(Arena&&) = delete;
    ~Arena() = default;

    static Box box_of_tile(Point tile);

    /// Empties the arena, but for a soup in the middle tile.
    void reset(const SoupRows& soup);
    /// Flips the cells, unless that would leave no room, and then it returns false.
    bool flip(const Shape& cells);
    /// `generations` is a whole number of rounds, and there is room for them.
    void advance(std::int64_t generations) {
        kernel_.advance(state_, static_cast<int>(generations / round_length));
    }

    /// Whether everything is far enough from the rim.
    bool has_room() const;
    const TileSet& awake() const { return *state_.awake; }
    const TileSet& touched() const { return state_.touched; }
    /// Holds every live cell.
    Box extent() const {
        const auto first = [](std::uint64_t tiles) { return std::countr_zero(tiles) * tile_side; };
        const auto last = [](std::uint64_t tiles) {
            return ((word_bits - std::countl_zero(tiles)) * tile_side) - 1;
        };
        return {{first(state_.touched.strips), first(state_.touched_rows)},
                {last(state_.touched.strips), last(state_.touched_rows)}};
    }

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

    /// Once all tiles sleep, calls `visit` with each group of cells, anchored, that never shares a
    /// neighbour with the others. Returns false, in mid-way, on meeting one that is too large.
    /// Either way the arena can then be listed and cleared, but not advanced.
    bool split(const std::function<void(const Shape&)>& visit);

private:
    using Row = ArenaState::Row;

    static constexpr std::int64_t flood_rows = 48;

    std::ptrdiff_t place_of(std::int64_t strip, std::int64_t y) const {
        return (strip * ArenaState::strip_stride) + row_places_[y];
    }
    void wake(const Box& box);
    Box clipped(const Box& box) const;
    void list_from(const Row* buffer, const Box& box, Shape& cells) const;
    Word wide_row(const Row* buffer, std::int64_t strip, std::int64_t y) const;
    bool take_part(std::int64_t strip, std::int64_t y);

    ArenaKernel kernel_;
    std::array<std::uint16_t, tile_side * ArenaState::tiles_per_side> row_places_{};
    std::array<TileSet, 2> tile_sets_;
    Pages pages_;
    ArenaState state_;
    TileSet occupied_;
    std::array<Word, flood_rows> flooded_{};
    Shape part_;
};

} // namespace vivace::detail
