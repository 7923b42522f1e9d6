/// What every call that advances does with its count and its progress callback.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include <vivace/error.hpp>
#include <vivace/progress.hpp>

#include "core/system/limits.hpp"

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
                const StopHook shield; // The callback may use the library too.
                cancelled_ = !(*callback_)({done, total_});
                next_report_ = now + std::chrono::milliseconds(5);
            }
        }
        return !cancelled_;
    }

    /// Whether the engine has been too busy to poll for long, as when it converts a large board.
    bool is_overdue() {
        const auto now = std::chrono::steady_clock::now();
        first_asked_ = first_asked_.value_or(now);
        return now > std::max(next_report_, *first_asked_) + std::chrono::milliseconds(250);
    }

private:
    const ProgressCallback* callback_;
    Integer total_;
    std::chrono::steady_clock::time_point next_report_;
    std::optional<std::chrono::steady_clock::time_point> first_asked_;
    bool cancelled_ = false;
};

} // namespace vivace::detail
