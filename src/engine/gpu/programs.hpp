/// Puts the kernels' sources together and compiles them.
#pragma once

#include <string>

#include "core/rule/two_state.hpp"

#include "engine/gpu/device.hpp"

namespace vivace::detail::gpu {

/// All that a board needs to run one rule on one device.
struct Programs {
    std::shared_ptr<Device> device;
    Program convert{};
    Program advance{};
    /// The rows that each work-item of `advance` holds.
    int item_rows = 0;
};

/// The program with the kernels `pack`, `unpack` and `join_sides`, which serve every rule.
std::string convert_source();

/// The program with the kernel `advance`.
std::string advance_source(const TwoStateRule& rule, const DeviceInfo& device);

int item_rows_for(const TwoStateRule& rule);

} // namespace vivace::detail::gpu
