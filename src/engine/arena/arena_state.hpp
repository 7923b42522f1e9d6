/// What the arena's vector code works on. arena.hpp explains it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/arena/tile_set.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

struct ArenaState {
    using Row = std::uint32_t;

    static constexpr int most_together = 4;
    static constexpr int tile_width = 24;
    static constexpr int tile_height = 8;
    /// In cells, and in generations per round.
    static constexpr int halo = 4;
    static constexpr Row tile_bits = ((Row{1} << tile_width) - 1) << halo;
    /// What a strip takes of one buffer. The two buffers take turns, strip by strip.
    static constexpr std::ptrdiff_t strip_rows = 1600;
    static constexpr std::ptrdiff_t strip_stride = 2 * strip_rows;

    Row* present = nullptr;
    Row* previous = nullptr;
    TileSet awake{};
    /// Every tile that has been awake. No other has a live cell.
    TileSet touched{};
    /// For each of its bands, the union of the strips.
    std::array<std::uint64_t, 3> touched_rows{};
};

struct ArenaKernel {
    int planes;
    /// No tile on a rim may wake before the last round.
    void (*advance)(const CompiledRule& rule, std::span<ArenaState* const> states, int rounds);
    /// Overwrites the previous buffer with the cells alive at any time in the next round.
    /// Adds the tiles that have some to `occupied`.
    void (*mark_envelope)(const CompiledRule& rule, ArenaState& state, TileSet& occupied);
};

ArenaKernel pick_arena_kernel();

} // namespace vivace::detail
