/// What stepping a matrix and stepping a stack share.
#pragma once

#include <vivace/step.hpp>
#include <vivace/universe.hpp>

#include "pattern/bitmap.hpp"

namespace vivace::detail {

/// Throws `Error` on a negative count, a B0 rule or a bad number of threads.
void check_options(const StepOptions& options);

[[noreturn]] void throw_cancelled();

/// A universe on the `auto` engine that holds `bits` under the rule and edges of `options`.
Universe universe_of(Bitmap bits, const StepOptions& options, int threads);

/// The whole board of a finished `universe_of`, without a copy.
Bitmap board_of(Universe universe);

} // namespace vivace::detail
