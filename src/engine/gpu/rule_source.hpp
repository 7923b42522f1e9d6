/// Writes a rule as OpenCL C, for the device's compiler to turn into straight-line logic.
///
/// Life is wired by hand. Any other rule takes the gate list that the processor's engines run.
#pragma once

#include <string>

#include "core/rule/two_state.hpp"

namespace vivace::detail::gpu {

/// Defines FLASHES and `next_row`, on top of kernels/gates.cl.
std::string rule_source(const TwoStateRule& rule, bool three_input_logic);

} // namespace vivace::detail::gpu
