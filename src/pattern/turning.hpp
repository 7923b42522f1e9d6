#pragma once

#include "core/rule/symmetries.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// About the cell (0, 0). Most turns of hexagons shear the stored squares, so they go cell by cell,
/// and throw `Error` for more than ten million.
Cells turned(const Cells& cells, Isometry turn);

} // namespace vivace::detail
