/// Splits a periodic shape into its objects: the most parts that each run alone just as they run
/// together. So a bi-block is two blocks, while a pulsar, whose quarters need each other, is one.
///
/// Live cells that touch, in one generation or from one to the next, form an island, which is never
/// split. Only a dead cell next to several islands can tell a grouping of them from the whole: it
/// objects if one group alone would give birth there. The search takes the objection that involves
/// the fewest groups and tries each way of joining two of them. Most leave no choice.
///
/// Under a rule that is not Life-like, islands are simply tried: one is split off if both it and
/// the rest run alone as they do together. Those that fail are joined by the cells in which they
/// clash, and tried again.
#pragma once

#include <vector>

#include "analysis/objects/orbit.hpp"

namespace vivace::detail {

/// A shape with more cells than this over its period stays in one piece.
constexpr std::int64_t most_cells_to_separate = 1 << 22;

std::vector<Shape> separate(const ShapeRule& shape_rule, const Shape& shape, const Orbit& orbit);

} // namespace vivace::detail
