/// Shapes under rules that are not Life-like.
///
/// In a shape, a cell in state s is listed s times. Shifting, turning, comparing and clustering
/// then work on states as they are, and a two-state shape is what it always was.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "kernel/states/cell_kernel.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// Calls `visit(cell, state)` for each cell in turn.
template <class Visit>
void for_each_state(const Shape& shape, const Visit& visit) {
    for (auto first = shape.begin(); first != shape.end();) {
        const auto end =
            std::find_if(first, shape.end(), [&](Point cell) { return cell != *first; });
        visit(*first, static_cast<int>(end - first));
        first = end;
    }
}

std::int64_t population_of(const Shape& shape);

/// The size of the shape that `list_states` gives.
Integer listed_size(const Cells& cells);
/// As `list_cells` and `to_cells`, for any number of states.
std::optional<Shape> list_states(const Cells& cells, const Origin& origin = {});
Cells to_states(const Shape& shape);

/// The successor of a shape. It is spelled out in bytes, in patches that follow its cells.
Shape next_states(const CellKernel& kernel, const Shape& shape, bool odd_generation);

} // namespace vivace::detail
