/// What this process may use of the machine, and what it does use.
#pragma once

#include <cstdint>

namespace vivace::platform {

enum class Whose : std::uint8_t { own, parent };

/// The cores left to a process by its affinity, and by this one's container.
int usable_cores(Whose whose = Whose::own);

/// The bytes that each of so many processes can have. They share the machine and the container,
/// while `ulimit` holds for each.
std::uint64_t usable_memory(int processes = 1);

/// 0 where the system does not say, and under a sanitizer, whose own memory is most of it.
double resident_bytes();

} // namespace vivace::platform
