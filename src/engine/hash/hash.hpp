/// HashLife on the unbounded plane: for patterns that repeat themselves in space or in time.
///
/// hash_life.hpp has the outline, and worker.hpp the algorithm. byte_leaves.hpp extends it to more
/// states.
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_hash_stepper(const Cells& cells, const Setup& setup);

/// The same with opposed streams kept apart (streams.hpp), for a two-state rule without B0.
std::unique_ptr<Stepper> make_stream_stepper(const Cells& cells, const Setup& setup);

} // namespace vivace::detail
