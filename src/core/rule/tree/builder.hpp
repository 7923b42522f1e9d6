/// Makes a decision tree from any rule that can be stated as a fold over a neighbourhood.
///
/// Trying all 26^9 neighbourhoods is out of the question. But a rule seldom needs to remember the
/// cells it has read, only a summary of them, such as how many were alive. Each distinct summary at
/// a level becomes a node. A second pass, from the last level up, merges nodes that act alike.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Takes the summary so far, which starts as 0, and the state of input number `input`. Gives the
/// new summary, or after the last input the next state.
using NeighbourhoodFold = std::function<std::uint64_t(int input, std::uint64_t summary, int state)>;

/// A `fold` whose summaries have no fixed bound charges for each, by `bytes_per_tree_node`.
TreeRule build_rule_tree(int states, std::vector<CellOffset> inputs, const NeighbourhoodFold& fold);

/// Its entries, and their copy while nodes are merged.
constexpr std::uint64_t bytes_per_tree_node(int states) {
    return 2 * sizeof(std::uint32_t) * states;
}

/// The centre, and then those of N, NE, E, SE, S, SW, W and NW that are among `neighbours`, as
/// `compass` names them.
std::vector<CellOffset> clockwise_inputs(unsigned neighbours);

/// The bit of a cell in an index into a `Transition`.
constexpr unsigned transition_bit(CellOffset cell) {
    return 1U << (4 - (3 * cell.dy) - cell.dx);
}

} // namespace vivace::detail
