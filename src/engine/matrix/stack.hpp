/// Many boards of one size in one call, for statistics.
///
/// Small boards run 64 to a lane, each in its own bit, so that a vector holds the same cell of
/// hundreds of boards and nothing is ever shifted. Large boards, and runs so long that skipping
/// cycles matters more, go one by one. Either way the boards are shared among the threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vivace/step.hpp>

namespace vivace::detail {

struct RawStack {
    RawMatrix first;
    std::size_t count = 0;
    /// In bytes.
    std::ptrdiff_t board_stride = 0;
};

/// As `step` on every board; on an error or a cancellation, none has changed.
///
/// Unless `populations` is empty, it has `options.generations` + 1 places for each board in turn,
/// and gets the board's population at the start and after every generation.
void step_stack(const RawStack& stack, const StepOptions& options,
                std::span<std::int64_t> populations = {});

} // namespace vivace::detail
