/// Any number of boards of one size, in one call.
///
/// Small boards go in batches (batch.hpp). Large ones, a few, and runs so long that skipping cycles
/// matters more, go one by one: through an engine, or if they are narrow and soon wanted
/// back, as flat boards (flat_board.hpp). Either way the boards are shared among the
/// threads.
#pragma once

#include "engine/matrix/runners.hpp"

namespace vivace::detail {

/// Puts the boards' later generation in `out`, which has their shape and may share their memory.
/// On an error or a cancellation, nothing has changed. The options have been checked.
void step_stack(const Stack& boards, const Stack& out, const StepOptions& options,
                const Stops& stops);

} // namespace vivace::detail
