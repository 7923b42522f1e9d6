#include "platform/machine.hpp"

#include <algorithm>
#include <thread>

#include <mach/mach.h>
#include <sys/resource.h>
#include <sys/sysctl.h>

namespace vivace::platform {

int usable_cores(Whose /*whose*/) {
    // macOS ties no process to cores.
    return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

std::uint64_t usable_memory(int processes) {
    std::uint64_t bytes = 0;
    std::size_t size = sizeof bytes;
    sysctlbyname("hw.memsize", &bytes, &size, nullptr, 0);
    bytes /= static_cast<std::uint64_t>(processes);
    for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
            bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
        }
    }
    return bytes;
}

double resident_bytes() {
    task_vm_info_data_t usage{};
    mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
    task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&usage), &count);
    // Activity Monitor's figure. Unlike `resident_size` it counts compressed pages, and not those
    // that `free` has given up.
    return static_cast<double>(usage.phys_footprint);
}

} // namespace vivace::platform
