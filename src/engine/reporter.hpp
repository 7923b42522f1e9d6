/// What every call that advances does with its count and its progress callback.
#pragma once

#include <chrono>
#include <utility>

#include <vivace/error.hpp>
#include <vivace/progress.hpp>

namespace vivace::detail {

inline void check_generations(const Integer& generations) {
    if (generations < 0) {
        throw Error("cannot advance by " + generations.to_string() +
                    " generations: Life does not run backwards, so give 0 or more");
    }
}

/// Passes an engine's frequent polls on to the user's callback: the first, and then one every few
/// milliseconds. Once cancelled, it stays so.
class Reporter {
public:
    Reporter(const ProgressCallback& callback, Integer total)
        : callback_(&callback), total_(std::move(total)) {}

    /// Whether to go on.
    bool report(const Integer& done) {
        if (*callback_ && !cancelled_) {
            if (const auto now = std::chrono::steady_clock::now(); now >= next_report_) {
                cancelled_ = !(*callback_)({done, total_});
                next_report_ = now + std::chrono::milliseconds(5);
            }
        }
        return !cancelled_;
    }

private:
    const ProgressCallback* callback_;
    Integer total_;
    std::chrono::steady_clock::time_point next_report_;
    bool cancelled_ = false;
};

} // namespace vivace::detail
