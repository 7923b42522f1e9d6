/// The dense engine on the plane, for a pattern that is busy all over, such as a large young soup.
///
/// The cells run on a board with a dead margin. Nothing moves faster than a cell per generation, so
/// cells that are n from every edge run for n generations as on the plane. When they come close,
/// they move to a larger board.
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

/// The cells of the board that cells with these bounds would get.
double margin_board_area(const Rect& bounds);

/// Takes no memory until it advances.
std::unique_ptr<Stepper> make_margin_board(Cells cells, const Setup& setup);

} // namespace vivace::detail
