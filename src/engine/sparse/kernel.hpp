/// The sparse engine's vector loops.
///
/// Windows are advanced in batches, one in each 32-bit lane, so that a vector is the same row of
/// every window. The rows above and below are then whole vectors, and the cells to either side one
/// shift away. What a shift drags in from the next lane spoils only the margin.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/sparse/tile.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail::sparse {

/// The most windows in a batch. A last, short batch repeats its last tile.
constexpr std::size_t widest_batch = 16;

/// Which tiles the next pass must compute. Several threads may wake tiles at once.
struct WakeFlags {
    static constexpr std::size_t block = 256;

    /// A byte per tile.
    std::uint8_t* awake;
    /// A byte per block of tiles, clear only if they all sleep. Null for a pass before which
    /// every block was stirred.
    std::uint8_t* stirred;

    static std::size_t blocks_for(std::size_t tiles) { return (tiles + block - 1) / block; }
    static void raise(std::uint8_t& flag) {
        std::atomic_ref(flag).store(1, std::memory_order_relaxed);
    }
    void stir(TileIndex tile) const { raise(stirred[tile / block]); }
    void wake(TileIndex tile) const {
        raise(awake[tile]);
        stir(tile);
    }
};

struct PassArrays {
    Phase from;
    const TileCells* source;
    TileCells* target;
    const Links* links;
    WakeFlags flags;
};

/// What a pass does to each window.
struct Stride {
    const CompiledRule* rule;
    int generations;
    bool from_odd_generation;
};

/// A tile that has to be made and woken: the one at `link` of `tile`.
struct MissingTile {
    TileIndex tile;
    unsigned link;
};

/// Computes `tiles` into the target phase and wakes whatever reads a cell that changed there.
void advance_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   std::vector<MissingTile>& missing);

/// The part of a window in which cells can live, as a bit for each column and each row.
struct Fence {
    Row columns;
    Row rows;
};

/// Computes `tiles` into `results`, which has room for whole batches, and touches nothing
/// else. `fences` has one for each tile, or is null.
void preview_tiles(const PassArrays& arrays, const Stride& stride, std::span<const TileIndex> tiles,
                   const Fence* fences, TileCells* results);

/// Lowers the flags of the tiles below `end`, and counts those that were up into `list`, which has
/// room for whole blocks.
std::size_t list_awake(const WakeFlags& flags, TileIndex end, TileIndex* list);

/// Brings the `counts` of `tiles` up to date, and says by how much their sum has risen.
std::int64_t recount_tiles(const TileCells* cells, std::span<const TileIndex> tiles,
                           std::uint16_t* counts);

inline std::uint16_t count_cells(const TileCells& cells) {
    std::uint16_t count = 0;
    recount_tiles(&cells, std::array<TileIndex, 1>{}, &count);
    return count;
}

} // namespace vivace::detail::sparse
