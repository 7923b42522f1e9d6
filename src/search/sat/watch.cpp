#include "search/sat/watch.hpp"

#include <algorithm>
#include <cmath>

#include <vivace/error.hpp>

#include "core/system/team.hpp"

namespace vivace::detail::sat {

Watch::Watch(double time_limit, const ProgressCallback& progress, double spent)
    : time_limit_(time_limit), spent_(spent), progress_(progress) {
    if (std::isnan(time_limit) || time_limit < 0) {
        throw Error("the time limit must be 0 or more seconds");
    }
}

void Watch::race(int threads, const std::function<void(int, int)>& job) {
    stopping_ = false;
    Team team(threads);
    team.run([&](int member) {
        try {
            job(member, team.size());
        } catch (...) {
            stopping_ = true;
            throw;
        }
        stopping_ = true;
    });
    if (cancellation_) {
        std::rethrow_exception(cancellation_);
    }
}

bool Watch::should_stop() {
    constexpr double seconds_between_reports = 0.01;
    constexpr double longest_shown = 1e15;
    const double now = seconds();
    if (progress_ && std::this_thread::get_id() == caller_ && now >= next_report_ && !stopping_) {
        next_report_ = now + seconds_between_reports;
        // Nothing may be thrown through the solver.
        try {
            if (!progress_({static_cast<std::int64_t>(now),
                            std::llround(std::ceil(std::min(time_limit_, longest_shown)))})) {
                throw Cancelled("the search was cancelled");
            }
        } catch (...) {
            cancellation_ = std::current_exception();
            stopping_ = true;
        }
    }
    return stopping_ || (has_time_limit() && now >= time_limit_);
}

double Watch::seconds() const {
    return spent_ +
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

} // namespace vivace::detail::sat
