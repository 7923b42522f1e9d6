#include "core/work.hpp"

#include <utility>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/system/team.hpp"

namespace vivace::detail {
namespace {

/// Calls of `check_limits` that come a microsecond apart would spend their time on the clock.
thread_local int calls_to_skip = 0;

} // namespace

Work*& Work::current() {
    thread_local Work* work = nullptr;
    return work;
}

Work::Work(ProgressCallback&& progress, WorkOrder order)
    : progress_(std::move(progress)), order_(std::move(order)), done_(order_.first),
      outer_(current()),
      heeded_(progress_ && order_.asking != Asking::at_each_report ? nullptr : outer_),
      budget_(order_.memory != 0 ? std::make_shared<Budget>(order_.memory) : nullptr) {
    current() = this;
    calls_to_skip = 0;
}

Work::~Work() {
    current() = outer_;
}

int Work::threads() const {
    return resolve_threads(order_.threads);
}

std::uint64_t Work::memory() const {
    return order_.memory == 0 && outer_ != nullptr ? outer_->memory()
                                                   : resolve_memory(order_.memory);
}

bool Work::is_time_to_ask(bool at_report) {
    using namespace std::chrono_literals;
    if (order_.asking == Asking::at_each_report) {
        return at_report;
    }
    const Clock::time_point now = Clock::now();
    if (silent_since_ == Clock::time_point()) {
        silent_since_ = now;
    }
    if (now < next_question_ ||
        (order_.asking == Asking::patiently && !at_report && now < silent_since_ + 250ms)) {
        return false;
    }
    silent_since_ = now;
    next_question_ = now + 5ms;
    return true;
}

bool Work::listen(bool at_report) {
    if (progress_ && !is_stopped_ && is_at_home() && is_time_to_ask(at_report)) {
        Work* const newest = std::exchange(current(), nullptr);
        try {
            if (!progress_({done_ - order_.first, order_.total})) {
                stop();
            }
        } catch (...) {
            stop(std::current_exception());
        }
        current() = newest;
    }
    const bool has_answered = progress_ && at_report;
    return !is_stopped_ && (has_answered || heeded_ == nullptr || heeded_->listen(false));
}

void Work::stop(std::exception_ptr reason) {
    if (!has_reason_.exchange(true)) {
        reason_ = std::move(reason);
        is_stopped_ = true;
    }
}

bool Work::is_stopped_from_outside() const {
    return heeded_ != nullptr && (heeded_->is_stopped_ || heeded_->is_stopped_from_outside());
}

void Work::throw_if_stopped() const {
    if (heeded_ != nullptr) {
        heeded_->throw_if_stopped();
    }
    if (is_stopped_ && reason_) {
        std::rethrow_exception(reason_);
    }
    if (is_stopped_) {
        throw Cancelled("the job was cancelled");
    }
}

void Work::share(Team& team, const std::function<void(int)>& job) {
    team.run([&](int member) {
        try {
            job(member);
        } catch (...) {
            stop(std::current_exception());
        }
    });
    throw_if_stopped();
}

bool is_stopping() {
    return Work::current() != nullptr && !Work::current()->listen(false);
}

void check_limits() {
    constexpr std::chrono::microseconds hurried{20};
    thread_local std::chrono::steady_clock::time_point last_look;
    if (calls_to_skip-- > 0) {
        return;
    }
    const auto now = std::chrono::steady_clock::now();
    calls_to_skip = now - std::exchange(last_look, now) < hurried ? 15 : 0;
    if (is_stopping()) {
        Work::current()->throw_if_stopped();
    }
    watch_process_memory(now);
}

} // namespace vivace::detail
