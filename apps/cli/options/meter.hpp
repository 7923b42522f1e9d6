#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include <vivace/progress.hpp>

#include "frame/command.hpp"
#include "frame/interrupt.hpp"

namespace vivace::cli {

/// Watches long work. After a second it shows progress and the time left, if standard error is a
/// terminal and there is no `--quiet`. It holds an `InterruptGuard`, and tells the work to stop.
class Meter {
public:
    /// `unit` is singular: `generation`, `soup`, `frame`.
    Meter(const Arguments& arguments, std::string_view unit);
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;
    ~Meter();

    /// For work with nothing to save that may block between its stages, on a full pipe for one:
    /// unless it takes a guard of its own, a signal ends the program at once.
    void drop_guard() { guard_.reset(); }

    /// Cheap enough to call often. Returns false once the user has interrupted or the time is up;
    /// then save or print what there is, and throw `Interrupted` or `OutOfTime`.
    /// `in_hand` is work beyond `progress.done` that is under way, in the same unit.
    bool update(const Progress& progress, double in_hand = 0);
    /// `update`, for the library's long calls.
    ProgressCallback callback();
    /// The same for one that keeps the time limit itself, so as to say what it reached.
    ProgressCallback untimed_callback();

private:
    using Clock = std::chrono::steady_clock;

    struct Sample {
        Clock::time_point time;
        Integer done;
        double in_hand;
    };

    std::string describe(const Progress& progress) const;

    std::optional<InterruptGuard> guard_{std::in_place};
    std::string unit_;
    bool visible_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_look_ = start_;
    std::deque<Sample> recent_; // The pace changes, so the time left goes by the last stretch.
};

} // namespace vivace::cli
