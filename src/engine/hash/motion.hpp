/// Which way the contents of a square travel, for keeping opposed streams apart (streams.hpp).
///
/// A square *travels* in a direction if four generations move everything in it that way, as far as
/// the square can tell: by one cell diagonally, as a glider goes, or by two along a side. It then
/// goes on doing so for as long as it determines any cell. A tile is simply run to find out, and a
/// larger square travels as all nine of its overlapping parts do.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/hash/worker.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Those cells of `centre` that seem to be travelling NW, N, NE or E, given that it is the middle
/// of the tile with these `quarters`, `generations` later. A wrong guess costs only time.
Leaf rising_cells(std::span<const Leaf, 4> quarters, const Leaf& centre, unsigned generations);

/// Whether a good part of the pattern is streams that travel in opposite directions.
bool has_opposed_streams(const Cells& cells, const Rule& rule);

/// What is known of the squares of a heap.
class MotionTable {
public:
    explicit MotionTable(SharedWork& shared) : shared_(shared) {}

    /// Whether `rising` travels NW, N, NE or E, and `other` the opposite way in lanes that are
    /// clear of it. Nothing if the heap needs room first.
    std::optional<bool> pass_each_other(NodeId rising, NodeId other, Level level,
                                        Allowance& allowance);

private:
    /// Lanes are bands along an axis, numbered across a square and round and round. This has a bit
    /// for each number that has a live cell.
    using Lanes = std::uint64_t;
    struct Entry {
        std::uint64_t has_directions : 1;
        std::uint64_t directions : 8;
        /// One more than the axis of the lanes, or 0.
        std::uint64_t axis : 3;
        std::uint64_t lanes : 52;
    };
    /// So that a square's side fits 64 bits.
    static constexpr Level highest_level = 60;
    static constexpr std::size_t block_size = 4096;

    Entry& entry(NodeId id);
    std::optional<unsigned> directions(NodeId id, Level level, Allowance& allowance);
    Lanes lanes(NodeId id, Level level, unsigned axis);

    SharedWork& shared_;
    std::uint64_t numbering_ = 0;
    /// By id.
    std::vector<std::unique_ptr<std::array<Entry, block_size>>> blocks_;
};

} // namespace vivace::detail
