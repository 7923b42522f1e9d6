/// Proves that a pattern on the plane has settled, and says into what.
///
/// Spaceships with a clear path are set aside, and the rest is run until it comes back, cell for
/// cell. Then each ship's track is checked against the others', and against every place that the
/// rest ever covers. If none meet, the parts run apart for ever. Boxes stand in for the cells, so a
/// near miss fails the proof: try again later, when it is past.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/objects/catalogue.hpp"

namespace vivace::detail {

/// Periodic parts that never touch each other.
using Ash = std::vector<Sighting>;

/// Which periods to try: the multiples of `stride` up to `longest`.
struct Periods {
    std::int64_t stride = 1;
    std::int64_t longest = 1;
};

/// A period of `shape`, though perhaps not its least. Gives up if it grows wider than `widest`.
std::optional<Orbit> find_recurrence(const ShapeRule& shape_rule, const Shape& shape,
                                     Periods periods, std::int64_t widest = any_width);

/// Whether none of the parts that change or move ever comes within reach of another.
bool keep_apart(const ShapeRule& shape_rule, const Ash& parts);

/// The pieces of a periodic shape that never share a neighbour. Any multiple of its period serves.
std::vector<Shape> independent_shapes(const ShapeRule& shape_rule, const Shape& shape,
                                      const Orbit& orbit);
Ash independent_parts(Catalogue& catalogue, const std::vector<Shape>& shapes);
Ash independent_parts(Catalogue& catalogue, const Shape& shape, const Orbit& orbit);

std::optional<Ash> find_ash(Catalogue& catalogue, const Shape& shape, Periods periods);

/// All the parts as they would be `generation` generations later, or earlier.
Shape ash_at(const ShapeRule& shape_rule, const Ash& ash, std::int64_t generation);

} // namespace vivace::detail
