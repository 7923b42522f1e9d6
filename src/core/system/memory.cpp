#include "core/system/memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/work.hpp"
#include "platform/machine.hpp"

namespace vivace::detail {
namespace {

std::atomic<std::uint64_t> process_limit = 0; // 0 for none.
std::atomic<double> most_resident_bytes = 0;
std::atomic<std::chrono::steady_clock::time_point> next_watch;

/// Throws unless there is room for `more`, and says how much there is then.
double room_in_process(std::string_view what, double more) {
    const double needed = platform::resident_bytes() + more;
    if (needed > most_resident_bytes) {
        refuse_over_limit(what, more > 0 ? std::optional(needed) : std::nullopt, process_limit);
    }
    return most_resident_bytes - needed;
}

} // namespace

std::string describe_bytes(double bytes) {
    constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) {
        bytes /= 1024;
    }
    return fmt::format("{:.{}g} {}", bytes, bytes < 999.5 ? 3 : 4, units[unit]);
}

void refuse_over_limit(std::string_view what, std::optional<double> needed, std::uint64_t limit,
                       std::string_view other_fix) {
    const std::string allowed = describe_bytes(static_cast<double>(limit));
    const std::string wanted = needed && std::isfinite(*needed) ? describe_bytes(*needed) : allowed;
    throw MemoryError(fmt::format(
        "{} needs {}, but the memory limit is {}; raise the `memory` option{}{}", what,
        wanted == allowed ? "more" : wanted, allowed, other_fix.empty() ? "" : ", or ", other_fix));
}

void check_memory(std::string_view what, double needed, std::uint64_t limit,
                  std::string_view other_fix) {
    if (needed > static_cast<double>(limit)) {
        refuse_over_limit(what, needed, limit, other_fix);
    }
}

void refuse_out_of_memory(std::string_view what, std::string_view fix) {
    throw MemoryError(fmt::format("there is not enough memory for {}; {}", what, fix));
}

void check_machine_holds(std::string_view what, double needed, std::string_view fix) {
    constexpr double not_worth_asking = 1 << 24;
    if (needed > not_worth_asking && needed > static_cast<double>(resolve_memory(0))) {
        refuse_out_of_memory(what, fix);
    }
}

void limit_process_memory(std::uint64_t limit) {
    // The rest of the margin is for the program itself, and for what grows between two checks.
    constexpr double margin = 20 << 20;
    limit = resolve_memory(limit);
    if (process_limit != limit) {
        most_resident_bytes =
            platform::resident_bytes() + (1.1 * static_cast<double>(limit)) + margin;
        process_limit = limit;
    }
}

void check_process_memory(std::string_view what, double more) {
    if (process_limit != 0) {
        room_in_process(what, more);
    }
}

void watch_process_memory(std::chrono::steady_clock::time_point now) {
    if (process_limit != 0 && now >= next_watch.load()) {
        constexpr double most_bytes_per_millisecond = 20 << 20;
        const double safe = room_in_process("this job", 0) / most_bytes_per_millisecond;
        next_watch =
            now + std::chrono::milliseconds(static_cast<int>(std::clamp(safe, 2.0, 200.0)));
    }
}

std::shared_ptr<Budget> Budget::current() {
    const Work* work = Work::current();
    while (work != nullptr && !work->budget_) {
        work = work->outer_;
    }
    return work != nullptr ? work->budget_ : nullptr;
}

void Budget::take(Budget* budget, std::uint64_t before, std::uint64_t after, std::string_view what,
                  std::string_view other_fix) {
    const std::uint64_t more = after - before;
    if (constexpr std::uint64_t worth_asking = 1 << 21; after > worth_asking) {
        check_process_memory(what, static_cast<double>(more));
    }
    if (budget == nullptr) { // Nothing adds the blocks up, so one may have only half.
        check_machine_holds(what, 2 * static_cast<double>(after), "crop the pattern");
    } else if (budget->used_.fetch_add(more) + more > budget->limit_) {
        give_back(budget, more);
        refuse_over_limit(what, std::nullopt, budget->limit_, other_fix);
    }
}

void Budget::give_back(Budget* budget, std::uint64_t bytes) {
    if (budget != nullptr) {
        budget->used_ -= bytes;
    }
}

void Charge::grow(std::uint64_t bytes, std::string_view what, std::string_view other_fix) {
    // A structure that has outlived its job goes on the budget of the one that makes it grow.
    if (std::shared_ptr<Budget> current = Budget::current(); current != budget_) {
        Budget::give_back(budget_.get(), bytes_);
        budget_ = std::move(current);
        if (budget_) {
            budget_->used_ += bytes_;
        }
    }
    Budget::take(budget_.get(), bytes_, bytes, what, other_fix);
    bytes_ = bytes;
}

} // namespace vivace::detail
