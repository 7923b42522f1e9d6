#include "core/system/machine.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "platform/machine.hpp"

namespace vivace::detail {

std::uint64_t memory_share(int processes) {
    return platform::usable_memory(processes) / 4 * 3;
}

void check_threads(int requested) {
    if (requested < 0 || requested > max_threads) {
        throw Error(fmt::format("cannot use {} threads; give 1 to {}, or 0 for all cores",
                                requested, max_threads));
    }
}

int resolve_threads(int requested) {
    check_threads(requested);
    if (requested != 0) {
        return requested;
    }
    static const int cores = std::min(platform::usable_cores(), max_threads);
    return cores;
}

std::uint64_t resolve_memory(std::uint64_t requested) {
    if (requested != 0) {
        return requested;
    }
    static const std::uint64_t memory = memory_share(1);
    return memory;
}

} // namespace vivace::detail
