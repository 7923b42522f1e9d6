#pragma once

#include <vivace/step.hpp>

namespace vivace::detail {

/// Throws `Error` on a negative count, a B0 rule or a bad number of threads, and unless the rules
/// and the populations suit this many boards.
void check_options(const StepOptions& options, std::size_t boards);

} // namespace vivace::detail
