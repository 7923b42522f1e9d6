/// Golly's macrocell format: a quadtree with a line for each distinct square, quarters first.
///
/// A line is either 8 x 8 cells as a picture, or a level and the line numbers of four quarters,
/// where 0 is an empty square. Files of many-state rules go down to single cells instead. The last
/// square is the root, and it is centred on Golly's origin, one row low.
///
/// The text of a rule file goes above the `#R` line, behind `#T`, which Golly passes over.
#pragma once

#include "format/formats.hpp"

namespace vivace::detail {

/// Deep enough for anything that travels for 10^100000 generations.
constexpr unsigned deepest_macrocell_level = 400'000;

constexpr unsigned macrocell_picture_level = 3;
constexpr unsigned macrocell_picture_side = 8;

/// How many small squares of a kind the writer remembers at most, and so the reader must.
constexpr std::size_t macrocell_squares_remembered(bool has_states) {
    return std::size_t{1} << (has_states ? 16U : 18U);
}
constexpr std::string_view own_macrocell_header = "[M2] (Vivace)\n";

/// The square of a root of `level`, in the grid's coordinates.
inline Rect macrocell_root_square(const Grid& grid, unsigned level) {
    const Integer half = Integer::power_of_two(level - 1);
    return {(grid.width() / 2) - half, (grid.height() / 2) + 1 - half, 2 * half, 2 * half};
}

} // namespace vivace::detail
