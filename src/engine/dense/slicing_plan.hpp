/// How a board is cut into slabs, lanes and passes, to suit the caches and the threads.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/dense/line_layout.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

struct BoardShape {
    std::int64_t width = 0;
    std::int64_t height = 0;
    bool wraps_x = false;
    bool wraps_y = false;
};

struct SlicingPlan {
    LineLayout layout{};
    bool wraps_y = false;
    std::int64_t slabs = 1;
    /// Generations per pass.
    std::int64_t depth = 1;
    /// How many slabs may be re-laid at once, each through a copy.
    int workbenches = 1;
    /// The memory needed beside the bitmap's own.
    double extra_bytes = 0;
};

/// What one generation of a board costs, in cells of Life.
double work_per_generation(const BoardShape& shape, Circuit::Kind kind);

/// How many of `threads` are worth waking for each pass.
int useful_threads(const BoardShape& shape, Circuit::Kind kind, int threads);

/// For the active instruction set. Nothing if the board is too narrow or too low to slice.
std::optional<SlicingPlan> plan_slicing(const BoardShape& shape, Circuit::Kind kind, int threads);

} // namespace vivace::detail
