/// The `auto` engine: says which engines are worth trying on a grid, and which goes first.
///
/// | Grid             | Candidates                                                        |
/// |------------------|-------------------------------------------------------------------|
/// | the plane        | sparse, hash; dense on full bounds; StreamLife on opposed streams |
/// | a small board    | dense                                                             |
/// | any other grid   | sparse; dense if it fits; HashLife by leaps if there is room      |
///
/// With more states, blocks stands in for sparse, and there are no leaps. On grids each of them
/// skips cycles. chooser.hpp shares the run among them.
#pragma once

#include "engine/auto/schedule.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_auto_stepper(Cells cells, const Setup& setup,
                                           Clock clock = steady_seconds);

} // namespace vivace::detail
