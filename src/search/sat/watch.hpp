#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

#include <vivace/progress.hpp>

namespace vivace::detail::sat {

/// Tells the threads of a search when to stop: on an answer, at the time limit, or when the user
/// cancels. The user's callback is only ever called on the thread that made the watch.
class Watch {
public:
    /// `spent` seconds of `time_limit` have gone already. Throws `Error` on a negative limit.
    Watch(double time_limit, const ProgressCallback& progress, double spent = 0);

    /// Calls `job(member)` on up to `threads` threads. When one returns or throws, `should_stop`
    /// tells the others. Throws `Cancelled` if the user has cancelled.
    void race(int threads, const std::function<void(int member, int members)>& job);
    bool should_stop();

    double seconds() const;
    bool has_time_limit() const { return time_limit_ > 0; }
    bool is_out_of_time() const { return has_time_limit() && seconds() >= time_limit_; }

private:
    double time_limit_;
    double spent_;
    const ProgressCallback& progress_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::thread::id caller_ = std::this_thread::get_id();
    double next_report_ = 0;
    std::exception_ptr cancellation_;
    std::atomic<bool> stopping_ = false;
};

} // namespace vivace::detail::sat
