/// HashLife on a huge grid, which it otherwise cannot run.
///
/// Nothing moves faster than a cell per generation. So cells that are n from every edge evolve for
/// n generations as on the plane, and that is one *leap*. Near the edge of a torus, the pattern and
/// its copies can leap by the length of a side, and the middle is then cut out; a wrapped tube can
/// have any number of copies, and leap as far. Near any other edge the sparse engine takes over,
/// until there is room again.
#pragma once

#include <cstdint>

#include "engine/stepper.hpp"

namespace vivace::detail {

/// The bounded side that limits leaps.
std::int64_t shortest_side(const Grid& grid);
/// The fewest cells between `bounds` and an edge.
std::int64_t distance_to_edge(const Rect& bounds, const Grid& grid);

/// `setup.grid` is bounded in at least one direction.
std::unique_ptr<Stepper> make_leaper(Cells cells, const Setup& setup);

} // namespace vivace::detail
