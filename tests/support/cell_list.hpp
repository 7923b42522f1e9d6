/// An oracle for grids that no matrix can hold: the plane, tubes and huge boards.
#pragma once

#include "support/oracle.hpp"

namespace vivace::test {

/// `pattern` after `generations`, computed from a list of its live cells, one cell at a time.
Pattern advanced_cell_by_cell(const Pattern& pattern, int generations);

/// The cells of `matrix` with its top-left at (x, y), on the unbounded plane.
Pattern placed(const Matrix& matrix, const Integer& x = 0, const Integer& y = 0);

/// The plane, a tube, or a board of any topology, whose bounded sides go up to `longest_side`.
Grid random_space(Random& random, std::int64_t longest_side);

/// A few small soups on `grid`, mostly at its edges and corners, at an even or odd generation.
Pattern random_patches(Random& random, const Rule& rule, const Grid& grid);

} // namespace vivace::test
