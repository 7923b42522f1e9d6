#pragma once

#include <chrono>
#include <functional>

#include "core/work.hpp"

namespace vivace::detail::sat {

/// The clock of a search, whose progress is its seconds. It is the current `Work` while it lives.
class Watch {
public:
    /// `spent` seconds of `time_limit` have gone already. Throws `Error` on a negative limit.
    Watch(double time_limit, const ProgressCallback& progress, std::uint64_t memory,
          double spent = 0);

    /// Calls `job` on up to `threads` threads, and stops them all when one returns, or at the time
    /// limit. Throws `Cancelled` only if the user has cancelled.
    void race(int threads, const std::function<void(int member, int members)>& job);

    std::uint64_t memory() const { return work_.memory(); }
    double seconds() const;
    bool has_time_limit() const { return time_limit_ > 0; }
    bool is_out_of_time() const { return has_time_limit() && seconds() >= time_limit_; }

private:
    double time_limit_;
    double spent_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    Work work_;
};

} // namespace vivace::detail::sat
