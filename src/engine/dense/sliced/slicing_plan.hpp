/// How a board is cut into slabs, lanes and passes, to suit the caches and the threads.
#pragma once

#include <cstdint>
#include <optional>

#include <vivace/grid.hpp>

#include "core/box.hpp"
#include "engine/dense/sliced/line_layout.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

struct BoardShape {
    std::int64_t width = 0;
    std::int64_t height = 0;
    bool wraps_x = false;
    bool wraps_y = false;
};

/// `grid` is a board.
inline BoardShape board_shape_of(const Grid& grid) {
    const bool wraps = grid.topology() == Grid::Topology::torus;
    return {grid.width(), grid.height(), wraps, wraps};
}

constexpr int generations_that_repay_slicing = 4;

struct SlicingPlan {
    LineLayout layout{};
    bool wraps_y = false;
    std::int64_t slabs = 1;
    /// Generations per pass.
    std::int64_t depth = 1;
    /// How many slabs may be re-laid at once, each through a copy.
    int scratches = 1;
    /// The memory needed beside the bitmap's own.
    double extra_bytes = 0;
};

/// Columns on each side of a strip (strip_stepper.hpp).
constexpr std::int64_t strip_margin = 2 * word_bits;

/// For a `PassStepper`.
struct PassPlan {
    /// Of a window, which holds the widest strip with its margins, in whole words for each lane.
    LineLayout layout{};
    std::int64_t strips = 1;
    /// The columns, and the rows, on each side of a twisted board: 1, or 0 where the window wraps.
    Point ring{};
    /// Generations per pass over a window.
    std::int64_t depth = 1;
    /// What repays a pass over the board, and what one may make.
    std::int64_t fewest_generations = 1;
    std::int64_t most_generations = 1;
    /// The memory needed beside the bitmap's own.
    double extra_bytes = 0;
};

/// What one generation of a board costs, in cells of Life.
double work_per_generation(const BoardShape& shape, Circuit::Kind kind);

/// How many of `threads` are worth waking for each pass.
int useful_threads(const BoardShape& shape, Circuit::Kind kind, int threads);

/// For the active instruction set. Nothing if the board is too low to slice.
std::optional<SlicingPlan> plan_slicing(const BoardShape& shape, Circuit::Kind kind, int threads);

/// Nothing if the board is narrow enough as it is, or so large that a pass would take too long.
std::optional<PassPlan> plan_strips(const BoardShape& shape, Circuit::Kind kind, int threads);

/// For mirrored or shifted edges. Nothing if ordinary rows would do as well, as with many threads.
std::optional<PassPlan> plan_twisted(const Grid& grid, Circuit::Kind kind, int threads);

} // namespace vivace::detail
