/// Writes a rule as OpenCL C, for the device's compiler to turn into straight-line logic.
///
/// Life is wired by hand. Any other rule becomes a decision diagram, in which each node is one
/// three-input gate and equal nodes are shared. A Life-like rule's diagram reads the binary sum of
/// the nine cells and the centre, and has a handful of nodes. Other rules' read the nine cells.
#pragma once

#include <string>

#include "core/rule/two_state.hpp"

namespace vivace::detail::gpu {

/// Defines FLASHES and `next_row`, on top of kernels/gates.cl.
std::string rule_source(const TwoStateRule& rule, bool three_input_logic);

} // namespace vivace::detail::gpu
