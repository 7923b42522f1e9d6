/// Any number of boards of one size, in one call.
///
/// Small boards go in batches (batch.hpp). Large ones, a few, and runs so long that skipping cycles
/// matters more, go one by one: through an engine, or if they are narrow and soon wanted
/// back, as flat boards (flat_board.hpp). Either way the boards are shared among the
/// threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vivace/step.hpp>

#include "engine/matrix/matrix.hpp"

namespace vivace::detail {

/// Throws `Error` on a negative count, a B0 rule or a bad number of threads, and unless the rules
/// and the populations suit this many boards.
void check_options(const StepOptions& options, std::size_t boards);

/// Puts the boards' later generation in `out`, which has their shape and may share their memory.
/// On an error or a cancellation, nothing has changed. The options have been checked.
void step_stack(const Stack& boards, const Stack& out, const StepOptions& options);

/// How many frames a trajectory has. Throws `Error` unless `every` is at least 1.
Integer count_frames(const StepOptions& options, const Integer& every);

/// Throws `MemoryError` if this process may not use that many bytes.
void check_trajectory_fits(const Integer& bytes);

/// Writes the boards as they start into `first_frames`, and each `every` generations later
/// `frame_stride` bytes further on.
void record_trajectory(const Stack& boards, const Stack& first_frames, std::ptrdiff_t frame_stride,
                       const StepOptions& options, const Integer& every);

} // namespace vivace::detail
