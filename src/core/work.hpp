/// Threads, a memory budget, stopping and progress: the one value that every long job is given.
///
/// A job makes a `Work` on its stack, from its caller's options. While that lives it is the
/// thread's *current* one, and a `Team` takes it along to its threads. So a loop that is many calls
/// below whoever knows of a signal or a limit needs no parameter: it calls `check_limits` as it
/// goes, and charges what it allocates (system/memory.hpp).
///
/// A stopped job has one outcome: it unwinds, by `Cancelled` or by what its callback threw. Where
/// the public interface promises something else, such as `false`, `attempt` turns it into that.
///
/// Jobs nest. One with a callback answers to that alone, and one without stops with the job around
/// it. Likewise one with no budget of its own draws on the budget around it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <thread>

#include <vivace/error.hpp>
#include <vivace/progress.hpp>

namespace vivace::detail {

class Budget;
class Team;

/// When a job's callback is asked. That is only ever on the thread that made the job.
enum class Asking : std::uint8_t {
    /// At the first chance, and then every few milliseconds, wherever the job is.
    anywhere,
    /// Likewise at its reports, but between them only after a long silence. So a caller who always
    /// says stop still gets past the laying out of a board.
    patiently,
    /// At every report, and never between them: for code that paces an engine, not for a user.
    /// Between reports the job stops with the one around it.
    at_each_report,
};

struct WorkOrder {
    /// Progress is counted from `first`, out of `total`.
    Integer first{};
    Integer total{};
    /// As in `UniverseOptions`. With no `memory`, it has that of the job around it.
    int threads = 0;
    std::uint64_t memory = 0;
    Asking asking = Asking::anywhere;
};

class Work {
public:
    explicit Work(WorkOrder order = {}) : Work(ProgressCallback(), std::move(order)) {}
    explicit Work(ProgressCallback&& progress, WorkOrder order = {});
    /// `progress` is not copied, since it may keep a count.
    explicit Work(const ProgressCallback& progress, WorkOrder order = {})
        : Work(progress ? std::cref(progress) : ProgressCallback(), std::move(order)) {}
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work();

    /// For what must not be stopped, such as the save that a signal has asked for.
    static Work unstoppable() {
        return Work([](const Progress&) { return true; });
    }

    int threads() const;
    std::uint64_t memory() const;

    /// Says how far the job has come, at a point where it is whole. Throws if it is to stop.
    void report(const Integer& done) {
        if (!goes_on(done)) {
            throw_if_stopped();
        }
    }
    /// The same for code that must tidy up first, and then calls `throw_if_stopped`.
    bool goes_on(const Integer& done) {
        note(done);
        return goes_on();
    }
    bool goes_on() { return listen(true); }
    /// Says how far it has come, and asks nobody.
    void note(const Integer& done) {
        if (progress_ && is_at_home()) {
            done_ = done;
        }
    }

    /// From any thread. A job stays stopped, for the first reason that it was given.
    void stop(std::exception_ptr reason = nullptr);
    void throw_if_stopped() const;

    /// Runs `job`, and returns false if this work was cancelled meanwhile.
    template <class Job>
    bool attempt(const Job& job) {
        try {
            job();
            return true;
        } catch (const Cancelled&) {
            if (!is_stopped_ || is_stopped_from_outside()) {
                throw;
            }
            return false;
        }
    }

    /// As `Team::run`, but if one member throws, this work is stopped, and with it the others.
    void share(Team& team, const std::function<void(int member)>& job);

private:
    using Clock = std::chrono::steady_clock;
    friend class Budget;
    friend class Team;
    friend bool is_stopping();
    friend void check_limits();

    /// Null outside any job, and inside a callback, which may use the library for its own ends.
    static Work*& current();
    bool is_at_home() const { return std::this_thread::get_id() == home_; }
    bool is_stopped_from_outside() const;
    bool listen(bool at_report);
    bool is_time_to_ask(bool at_report);

    ProgressCallback progress_;
    WorkOrder order_;
    Integer done_;
    Work* outer_;
    /// The job that this one stops with, if any.
    Work* heeded_;
    std::shared_ptr<Budget> budget_;
    std::thread::id home_ = std::this_thread::get_id();
    Clock::time_point next_question_;
    Clock::time_point silent_since_;
    std::atomic<bool> has_reason_ = false;
    std::exception_ptr reason_;
    std::atomic<bool> is_stopped_ = false;
};

/// Whether the current job is to stop, for code that nothing may be thrown through.
bool is_stopping();

/// Throws if the current job is to stop, or the process has outgrown its memory. Callers must be
/// ready for it to throw anything, as they are for a failed allocation. It costs a look at the
/// clock.
void check_limits();
/// The same for a loop over many cheap items, which count from 1.
inline void check_limits_at(std::uint64_t item) {
    if (item % 256 == 0) {
        check_limits();
    }
}

} // namespace vivace::detail
