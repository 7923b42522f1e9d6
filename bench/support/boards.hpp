#pragma once

#include <vivace/pattern.hpp>

namespace vivace::bench {

/// Half of the cells alive; the same on every call.
Pattern random_board(const Grid& grid, const Rule& rule = {});

/// A copy with cells of its own, so that an engine can take them without copying on the clock.
Pattern unshared(const Pattern& board);

} // namespace vivace::bench
