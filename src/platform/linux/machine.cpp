#include "platform/machine.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <thread>
#include <vector>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace vivace::platform {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The folders of this process's control groups for `controller` (versions 1 and 2) and of their
/// ancestors, each of which may set a limit. None where there is no /proc.
std::vector<std::filesystem::path> control_groups(const std::string& controller) {
    std::vector<std::filesystem::path> folders;
    std::ifstream memberships("/proc/self/cgroup");
    for (std::string line; std::getline(memberships, line);) { // Each is id:controllers:/path.
        const auto first_colon = line.find(':');
        const auto second_colon = line.find(':', first_colon + 1);
        const std::string controllers =
            line.substr(first_colon + 1, second_colon - first_colon - 1);
        if (!controllers.empty() &&
            ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
            continue;
        }
        folders.push_back(std::filesystem::path("/sys/fs/cgroup") / controllers);
        for (const auto& part :
             std::filesystem::path(line.substr(second_colon + 1)).relative_path()) {
            folders.push_back(folders.back() / part);
        }
    }
    return folders;
}

/// The positive number at `position` in a file; anything else, such as `max` or -1, is no limit.
double limit_in(const std::filesystem::path& file, int position = 0) {
    std::ifstream in(file);
    double value = 0;
    for (int i = 0; i <= position; ++i) {
        in >> value;
    }
    if (in && value > 0) {
        return value;
    }
    return unlimited;
}

} // namespace

int usable_cores([[maybe_unused]] Whose whose) {
    double cores = std::max(1U, std::thread::hardware_concurrency());
#ifndef __EMSCRIPTEN__
    const pid_t process = whose == Whose::parent ? getppid() : 0;
    if (cpu_set_t allowed; sched_getaffinity(process, sizeof allowed, &allowed) == 0) {
        cores = CPU_COUNT(&allowed);
    }
#endif
    const auto apply_quota = [&](double quota, double period) {
        if (quota != unlimited && period != unlimited) {
            cores = std::min(cores, std::ceil(quota / period));
        }
    };
    for (const auto& group : control_groups("cpu")) {
        apply_quota(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1));
        apply_quota(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
    }
    return static_cast<int>(cores);
}

std::uint64_t usable_memory(int processes) {
    double bytes =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    for (const auto& group : control_groups("memory")) {
        // Beyond memory.high a process is not killed, but slowed almost to a halt.
        bytes = std::min({bytes, limit_in(group / "memory.max"), limit_in(group / "memory.high"),
                          limit_in(group / "memory.limit_in_bytes")});
    }
    bytes /= processes;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
            bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
        }
    }
    return static_cast<std::uint64_t>(bytes);
}

double resident_bytes() {
    double resident_pages = 0;
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    double all_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
#endif
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

} // namespace vivace::platform
