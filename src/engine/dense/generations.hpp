/// Generations rules on the dense engine: the two-state gates, and a counter for each cell.
///
/// One plane of bits holds the live cells, and advances as any two-state board does, blind to the
/// dying ones. Further planes hold each cell's state in binary. After every step, one pass over all
/// of them counts the states on, and takes back the births on cells that were still dying. That
/// pass looks at no neighbours, so it serves ordinary rows and bit-sliced lines alike.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

/// The least memory in which the engine can run such a board.
double generations_bytes(const Rule& rule, const Grid& grid);

/// The rule is a `GenerationsRule`, and the grid a board. Throws `MemoryError` if it does not fit.
std::unique_ptr<Stepper> make_generations_stepper(const Cells& cells, const Setup& setup);

} // namespace vivace::detail
