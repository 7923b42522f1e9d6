/// Picks the engine for a job.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_auto_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
