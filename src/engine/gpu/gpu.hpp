/// The gpu engine: every cell of a bounded board, every generation, on an OpenCL device.
///
/// strips.hpp explains the kernel. The board stays on the device between calls, and comes back only
/// when someone asks for its cells; population and bounds are found there.
#pragma once

#include "engine/gpu/device.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

/// Throws `Error` unless there is a device that agrees with the CPU, and `MemoryError` if the board
/// does not fit. `devices` replaces those of the machine.
std::unique_ptr<Stepper> make_gpu_stepper(Cells cells, const Setup& setup,
                                          const gpu::Devices& devices = {});

} // namespace vivace::detail
