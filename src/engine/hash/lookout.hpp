/// Tells a step of HashLife when to stop: when the caller says so, or when it proves too dear.
#pragma once

#include <chrono>
#include <cstdint>

#include "core/work.hpp"

namespace vivace::detail {

/// Only the calling thread uses it.
class Lookout {
public:
    void start(Work& work) {
        work_ = &work;
        next_look_ = Clock::now() + interval;
    }
    /// `results` counts all that have ever been computed, and the step may add `allowed` more.
    void begin_step(std::uint64_t results, std::uint64_t allowed) {
        results_before_ = results;
        allowed_ = allowed;
        is_too_dear_ = is_stopped_ = false;
    }

    bool is_due() const { return Clock::now() >= next_look_; }
    /// Finding its place again takes a resumed step some time. If it could be stopped before its
    /// first new result, then a caller who always stops it would never get further.
    void look(std::uint64_t results) {
        if (results != results_before_) {
            is_too_dear_ = results - results_before_ > allowed_;
            is_stopped_ = !work_->goes_on();
            next_look_ = Clock::now() + interval;
        }
    }
    bool is_too_dear() const { return is_too_dear_; }
    bool has_said_stop() const { return is_too_dear_ || is_stopped_; }

    /// Between steps. Throws if the caller has said stop.
    void report(const Integer& generation) {
        work_->throw_if_stopped();
        if (is_due()) {
            work_->report(generation);
            next_look_ = Clock::now() + interval;
        }
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds interval{1};

    Work* work_ = nullptr;
    Clock::time_point next_look_;
    std::uint64_t results_before_ = 0;
    std::uint64_t allowed_ = 0;
    bool is_too_dear_ = false;
    bool is_stopped_ = false;
};

} // namespace vivace::detail
