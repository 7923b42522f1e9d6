/// Stopping, and the memory limit, inside calls that take neither a callback nor a budget.
///
/// Building a quadtree or converting a board can take seconds and gigabytes, many calls below
/// whoever knows of a signal or of `--memory`. So such loops call `check_limits` as they go, which
/// asks the thread's `StopHook` and looks at the process's memory. They must be ready for it to
/// throw anything, as they are for a failed allocation.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "core/system/memory.hpp"

namespace vivace::detail {

/// While it is the newest one alive on its thread, `check_limits` calls its function, which stops
/// the work by throwing. One with no function shields work that must not be stopped.
class StopHook {
public:
    explicit StopHook(std::function<void()> throw_to_stop = {});
    StopHook(const StopHook&) = delete;
    StopHook& operator=(const StopHook&) = delete;
    ~StopHook();

private:
    friend void check_limits();

    std::function<void()> throw_to_stop_;
    const StopHook* outer_;
};

/// Costs a look at the clock, and does its checks every few milliseconds.
void check_limits();
/// The same for a loop over many cheap items, which count from 1.
inline void check_limits_at(std::uint64_t item) {
    if (item % 256 == 0) {
        check_limits();
    }
}

/// For a program whose one job has the process to itself: from now on, its resident memory may
/// grow by `limit`, plus the margin that docs/long-runs.md allows. Engines and readers keep to
/// their own budgets; this catches what they add up to.
void limit_process_memory(std::uint64_t limit);
/// Throws `MemoryError` if the process would pass that limit by touching `more` bytes for `what`.
void check_process_memory(std::string_view what, double more);

/// Call it before adding to a list that may outgrow the memory. It checks only when the list is
/// about to move.
template <class Item>
void check_room_in(const std::vector<Item>& list, std::string_view what) {
    constexpr std::size_t small = 1 << 16;
    if (const std::size_t bytes = list.size() * sizeof(Item);
        list.size() == list.capacity() && bytes > small) {
        check_limits();
        check_process_memory(what, 2.0 * bytes);
        check_machine_holds(what, 8.0 * bytes, "crop the pattern");
    }
}

} // namespace vivace::detail
