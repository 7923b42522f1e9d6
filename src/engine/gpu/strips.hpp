/// How a board is laid out and divided on the device.
///
/// The board is cut into upright strips 224 cells wide. A strip's row is eight 32-bit words, which
/// leaves 16 cells at each end for a copy of the next strip's. The cells are interleaved, cell i
/// in word i % 8, so a word's left and right neighbours are simply the words beside it.
///
/// A work-group advances one tile: a strip's width, and as many rows as its work-items can keep in
/// registers. It loads the tile with a halo 16 deep on all sides, runs up to 16 generations while
/// the halo spoils from the outside in, and stores the middle in a second buffer. In between it
/// touches no global memory; work-items only pass their first and last rows through local memory.
///
/// A spare strip on each side of the board takes the columns that a torus wraps round. Dead edges
/// are restored before each generation, by the few work-items that meet one.
///
/// To look for races and reads out of bounds, run it under Oclgrind:
///
///     vivace soup 250x40 | oclgrind --data-races --check-api vivace info -n 20 --engine gpu
#pragma once

#include <cstdint>

#include "engine/gpu/device.hpp"

namespace vivace::detail::gpu {

/// Also the most generations in one pass over the board.
constexpr int halo = 16;
constexpr int strip_width = 256 - (2 * halo);
/// A strip's rows are dealt into this many piles; see kernels/layout.cl.
constexpr int deal = 8;
/// The rows that a work-item counts: a multiple of `deal`.
constexpr int survey_rows = 32;
/// So that coordinates fit the kernels' 32-bit arithmetic.
constexpr std::int64_t longest_side = 1'000'000'000;

constexpr std::int64_t parts_of(std::int64_t whole, std::int64_t part) {
    return (whole + part - 1) / part;
}

/// The rows that a work-group advances, if each work-item holds `item_rows`.
constexpr int tile_height(int item_rows) {
    return (group_size * item_rows) - (2 * halo);
}

/// The size of each of a board's two buffers. Neither side is above `longest_side`.
constexpr std::uint64_t buffer_bytes(std::int64_t width, std::int64_t height) {
    constexpr std::uint64_t row_bytes = 32;
    return row_bytes * (parts_of(width, strip_width) + 2) * parts_of(height, deal) * deal;
}

} // namespace vivace::detail::gpu
