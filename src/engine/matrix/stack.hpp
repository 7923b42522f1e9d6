/// Any number of boards of one size, in one call.
///
/// Small boards go in batches (batch.hpp). Large ones, a few, those under random updates, and
/// runs so long that skipping cycles matters more, go one by one: through an engine, or if they are
/// narrow and soon wanted back, as flat boards (flat_board.hpp). Either way the boards are shared
/// among the threads.
#pragma once

#include "engine/matrix/runners.hpp"

namespace vivace::detail {

/// Throws `Error` on a negative count, a B0 rule or a bad number of threads, and unless the rules
/// and the series suit this many boards.
void check_options(const StepOptions& options, std::size_t boards);

/// Puts the boards' later generation in `out`, which has their shape and may share their memory.
/// On an error or a cancellation, nothing has changed. The options have been checked.
void step_stack(const Stack& boards, const Stack& out, const StepOptions& options,
                const Stops& stops);

} // namespace vivace::detail
