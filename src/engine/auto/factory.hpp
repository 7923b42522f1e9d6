#pragma once

#include <functional>
#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

/// Such as `make_sparse_stepper`.
using StepperFactory = std::function<std::unique_ptr<Stepper>(Cells, const Setup&)>;

} // namespace vivace::detail
