/// What this process may use of the machine.
#pragma once

#include <cstdint>

namespace vivace::detail {

constexpr int max_threads = 1024;

/// The default memory limit for each of so many processes on this machine. They share the machine
/// and the container, while `ulimit` holds for each.
std::uint64_t memory_share(int processes);

/// Throws `Error` on a negative count or one above `max_threads`.
void check_threads(int requested);

/// `requested`, checked; or for 0 the cores left to this process by its affinity and its container.
int resolve_threads(int requested);

/// `requested`, or for 0 three quarters of what the machine, the container and `ulimit` allow.
std::uint64_t resolve_memory(std::uint64_t requested);

} // namespace vivace::detail
