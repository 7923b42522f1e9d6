/// Sliding a small shape over a quadtree, at a cost that follows the distinct squares.
///
/// Whether a stencil of 32 x 32 cells fits with its corner in some square depends only on that
/// square and the three to its right and below. Such a block of four splits into four blocks of
/// the next level, so one fold over the distinct blocks gives the tree of all the places where it
/// fits; at the leaves, one word tests a whole row of places. Stamping a shape at every cell of a
/// tree is the same fold with OR for AND. A larger shape is cut into several stencils.
#pragma once

#include "pattern/cells.hpp"

namespace vivace::detail {

/// The shifts (x, y) under which `source` agrees with `shape` on every cell of `region`. `shape`
/// has live cells, all inside `region`.
Cells places_of(const Cells& shape, const Cells& region, const Cells& source);

/// The union of `shape`, shifted by each cell of `places`.
Cells stamped(const Cells& shape, const Cells& places);

} // namespace vivace::detail
