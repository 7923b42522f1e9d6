/// Skips whole periods once a pattern on a grid has fallen into a cycle.
///
/// The engine inside is sampled at an even interval. When the cycle finder recognises a sample, the
/// cells are copied, run for the suspected period and compared; only then is any time skipped.
///
/// Along a side that wraps or has no end, one place is like another, so there the cells may also
/// come back displaced. That finds a spaceship's period of 4 without waiting for it to circle a
/// torus.
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

/// Runs the engine that `make` gives, which must leave enough memory for one copy of its cells.
/// Samples are a multiple of `time_scale` generations apart.
StepperFactory skipping_cycles(StepperFactory make, const Integer& time_scale = 1);

} // namespace vivace::detail
