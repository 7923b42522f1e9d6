/// A torus as the plane, tiled with copies of it.
#pragma once

#include <cstdint>

#include <vivace/grid.hpp>

#include "pattern/cells.hpp"

namespace vivace::detail {

/// The cells of a torus or wrapped tube after moving by (dx, dy), which may be any size.
Cells moved_around_torus(const Cells& cells, const Grid& grid, Integer dx, Integer dy);

/// The cells with the copies that adjoin them, as far as `margin` beyond each bounded side.
Cells with_torus_copies(const Cells& cells, const Grid& grid, std::int64_t margin);

/// The cells within `margin` of the grid.
Cells cropped_to_grid(const Cells& cells, const Grid& grid, std::int64_t margin = 0);

} // namespace vivace::detail
