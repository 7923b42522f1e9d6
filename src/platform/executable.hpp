#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace vivace::platform {

/// A copy of machine code that can be run and not written to; it is never both. Null if there is no
/// code, or the system refuses.
std::shared_ptr<void> make_executable(std::span<const std::uint8_t> code);

} // namespace vivace::platform
