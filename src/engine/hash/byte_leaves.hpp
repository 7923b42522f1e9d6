/// HashLife under a rule with more states, whose leaves have a byte for each cell.
///
/// The heap and the workers never look inside a leaf, so they run unchanged on a tree whose leaves
/// hold a smaller square of bytes. Such a tree's levels are `scale` more than those of its cells,
/// and a step of 2^`scale` of the workers' generations is one true generation.
///
/// A leaf holds 8 x 8 cells, or under a table 4 x 4. Tables are slow to apply and their patterns
/// have few small squares, so ten look-ups of nodes then replace 500 of cells.
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

/// The rule sees 3 x 3 cells, and leaves empty space empty.
std::unique_ptr<Stepper> make_byte_hash_life(const Cells& cells, const Setup& setup);

} // namespace vivace::detail
