/// Finds the periodic parts of any shape, whether or not it has settled.
///
/// A *piece* is a group of cells that are joined by shared neighbours, and each is run alone to see
/// whether it comes back. That settles the matter where all the pieces of a region are periodic and
/// keep out of each other's way. Elsewhere they may be parts of something larger, as the sparks of
/// a pentadecathlon or the engines of a Cordership are, so the region is run as a whole, and then
/// without its spaceships. If neither comes back, it is cut into closer-knit regions, and so on.
///
/// Whatever is called periodic has been seen to come back, cell for cell, when run alone.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/objects/ash.hpp"

namespace vivace::detail {

/// Between them, the two hold each cell once.
struct Findings {
    std::vector<Sighting> periodic{};
    std::vector<Shape> unknown{};
};

/// Periods up to `longest` are found. A region of over 32,768 cells is run for fewer generations,
/// in proportion.
Findings survey(Catalogue& catalogue, const Shape& shape, std::int64_t longest);

} // namespace vivace::detail
