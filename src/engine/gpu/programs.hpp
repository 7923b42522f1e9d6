/// Writes a rule as OpenCL C, puts the kernels' sources around it, and compiles them.
///
/// No device is trusted with a rule until it has run a small board as the CPU does. Drivers compile
/// the kernel on the user's machine, where none of our tests have run.
#pragma once

#include "core/rule/two_state.hpp"
#include "engine/gpu/device_board.hpp"

namespace vivace::detail::gpu {

/// Compiles and checks the programs, or recalls them. Throws `Error` if the device disagrees.
Programs vetted_programs(const std::shared_ptr<Device>& device, const TwoStateRule& rule);

} // namespace vivace::detail::gpu
