/// Skips whole periods once a bounded pattern has fallen into a cycle.
///
/// The engine inside is sampled at a fixed interval. When the cycle finder recognises a sample, the
/// cells are copied, run for the suspected period and compared; only then is any time skipped.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

/// `inner` must leave enough memory for one copy of its cells.
std::unique_ptr<Stepper> skip_cycles(std::unique_ptr<Stepper> inner);

} // namespace vivace::detail
