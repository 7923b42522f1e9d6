#include "platform/machine.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "platform/opencl.hpp"
#include "platform/windows/system.hpp"

// After windows.h, which it needs.
#include <psapi.h>

namespace vivace::platform {

int usable_cores(Whose /*whose*/) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    // A mask covers only one group of 64.
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all
               ? std::popcount(allowed)
               : static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::uint64_t usable_memory(int processes) {
    MEMORYSTATUSEX machine{};
    machine.dwLength = sizeof machine;
    GlobalMemoryStatusEx(&machine);
    // Containers and batch systems set their limits on a job.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
    QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                              nullptr);
    const auto within = [&](std::uint64_t bytes, DWORD flag, std::uint64_t limit) {
        return (job.BasicLimitInformation.LimitFlags & flag) != 0 ? std::min(bytes, limit) : bytes;
    };
    const std::uint64_t shared =
        within(machine.ullTotalPhys, JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit);
    return within(shared / processes, JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit);
}

double resident_bytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return static_cast<double>(counters.WorkingSetSize);
}

void* opencl_function(const char* name) {
    void* const address = late_function(L"OpenCL.dll", name);
    if (address == nullptr) {
        throw std::runtime_error("OpenCL.dll: " + last_error().message());
    }
    return address;
}

} // namespace vivace::platform
