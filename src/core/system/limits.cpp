#include "core/system/limits.hpp"

#include <atomic>
#include <chrono>
#include <utility>

#include "core/system/memory.hpp"
#include "platform/machine.hpp"

namespace vivace::detail {
namespace {

thread_local const StopHook* newest_hook = nullptr;

std::atomic<std::uint64_t> process_limit = 0; // 0 for none.
std::atomic<double> most_resident_bytes = 0;

} // namespace

StopHook::StopHook(std::function<void()> throw_to_stop)
    : throw_to_stop_(std::move(throw_to_stop)), outer_(std::exchange(newest_hook, this)) {}

StopHook::~StopHook() {
    newest_hook = outer_;
}

void check_limits() {
    thread_local std::chrono::steady_clock::time_point next_check;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_check) {
        return;
    }
    next_check = now + std::chrono::milliseconds(2);
    if (const StopHook* hook = newest_hook; hook != nullptr && hook->throw_to_stop_) {
        const StopHook against_recursion;
        hook->throw_to_stop_();
    }
    check_process_memory("this job", 0);
}

void limit_process_memory(std::uint64_t limit) {
    // The rest of the margin is for the program itself, and for what grows between two checks.
    constexpr double margin = 20 << 20;
    if (process_limit.exchange(limit) != limit) {
        most_resident_bytes =
            platform::resident_bytes() + (1.1 * static_cast<double>(limit)) + margin;
    }
}

void check_process_memory(std::string_view what, double more) {
    if (const std::uint64_t limit = process_limit; limit != 0) {
        if (const double needed = platform::resident_bytes() + more; needed > most_resident_bytes) {
            refuse_over_limit(what, more > 0 ? std::optional(needed) : std::nullopt, limit);
        }
    }
}

} // namespace vivace::detail
