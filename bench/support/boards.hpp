#pragma once

#include <vivace/pattern.hpp>

namespace vivace::bench {

/// Half of the cells alive; the same on every call.
Pattern random_board(const Grid& grid, const Rule& rule = {});

} // namespace vivace::bench
