/// The reference engine: the two-bit method (two_bit.hpp) on any grid. Where the grid is unbounded,
/// each generation runs on the pattern's bounds and one more cell all round.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_reference_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
