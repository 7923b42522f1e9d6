/// The frames of a run, written into the caller's memory as it goes.
#pragma once

#include <vivace/step.hpp>

#include "engine/matrix/matrix.hpp"

namespace vivace::detail {

/// How many frames a trajectory has. Throws `Error` unless `every` is at least 1.
Integer count_frames(const StepOptions& options, const Integer& every);

/// Throws `MemoryError` if this process may not use that many bytes.
void check_trajectory_fits(const Integer& bytes);

/// Writes the boards as they start into `first_frames`, and each `every` generations later
/// `frame_stride` bytes further on.
void record_trajectory(const Stack& boards, const Stack& first_frames, std::ptrdiff_t frame_stride,
                       const StepOptions& options, const Integer& every);

} // namespace vivace::detail
