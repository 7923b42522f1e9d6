/// The blocks engine: a byte for each cell, for every rule that is not Life-like, on any grid.
///
/// Space is cut into square blocks, which exist only where there are cells. Each holds an even and
/// an odd generation, so a new generation overwrites the one before last. Where the two are equal
/// all round a cell, its next state is already in place. So only the box around the cells that
/// differed, widened by the rule's reach, is worked out, and whatever is still or has period 2
/// costs nothing. That box and its surroundings are copied to one array, which is where the grid's
/// edges are joined; the kernel sees no blocks. A block is several times wider than the reach,
/// which keeps the surroundings a small part of the work.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

std::unique_ptr<Stepper> make_blocks_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
