/// HashLife on the unbounded plane: for patterns that repeat themselves in space or in time.
///
/// The cells are a quadtree in a `SquareHeap`. `Worker` explains the algorithm, and `Pace` how a
/// run is cut into steps. byte_leaves.hpp extends it to more states.
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_hash_stepper(Cells cells, const Setup& setup);

/// The same with opposed streams kept apart (streams.hpp), for a two-state rule without B0.
std::unique_ptr<Stepper> make_stream_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
