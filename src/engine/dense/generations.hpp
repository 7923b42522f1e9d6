/// Generations rules as planes of bits: the two-state gates, and a counter for each cell.
///
/// One plane holds the live cells, and advances as any two-state board does, blind to the dying
/// ones. Further planes hold each cell's state in binary. After every step, one pass over all of
/// them counts the states on, and takes back the births on cells that were still dying. That pass
/// looks at no neighbours, so it serves ordinary rows and bit-sliced lines alike.
///
/// With two states there is only the live plane.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/dense/ageing.hpp"
#include "kernel/circuit.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

std::size_t count_planes(int states);
/// What steps the live plane, under a two-state or a Generations rule.
CompiledRule compile_live_part(const Rule& rule, Triples triples);

/// If it throws, `cells` is as it was.
std::vector<Bitmap> split_into_planes(Cells&& cells, const Rect& area, int states);
Cells join_planes(std::vector<Bitmap> planes);

} // namespace vivace::detail
