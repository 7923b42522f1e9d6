/// Stopping early: on a signal, or at `--time-limit`.
///
/// SIGINT, SIGTERM, SIGHUP and SIGUSR1 end the program on the spot, with status 130, unless an
/// `InterruptGuard` is alive: so code that has nothing to save or restore need not think of them.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <vivace/integer.hpp>

namespace vivace::cli {

enum class Status : std::uint8_t {
    failure = 1,
    usage = 2,
    proved_none = 3,
    out_of_time = 4,
    at_fault = 5,
    interrupted = 130
};

/// Ends a command that has not all that it was asked for. The frame flushes the results so far, and
/// then prints the message, if there is one.
class Ending : public std::runtime_error {
public:
    Ending(Status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    Status status() const { return status_; }

private:
    Status status_;
};

class Interrupted : public Ending {
public:
    explicit Interrupted(const std::string& message = "interrupted")
        : Ending(Status::interrupted, message) {}
};

class OutOfTime : public Ending {
public:
    /// `reached` goes on the sentence, as in `at generation 500`.
    explicit OutOfTime(const std::string& reached)
        : Ending(Status::out_of_time, "stopped by --time-limit " + reached) {}
};

/// The status with which `error` ends the program.
Status status_of(const std::exception& error);

/// `at generation 500`.
std::string at_generation(const Integer& generation);

/// While one is alive, a signal only sets `interrupted()`, and makes `poll` and the like return
/// early. A user who insists, with another signal a second or more later, still ends the program.
class InterruptGuard {
public:
    InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard();
};

/// Safe on any thread.
bool interrupted();
void throw_if_interrupted();
/// Acts as a signal would under a guard, for one that another process of the team has had.
void interrupt();
/// Throws `Interrupted` if a signal has waited a while, and nobody has asked.
void throw_if_signal_unanswered();

/// Whether the time that `--time-limit` gives the command has passed. Safe on any thread.
bool out_of_time();

/// The frame calls these two. The first also turns a closed pipe and a file size limit from signals
/// into errors. A signal that the parent process ignores stays ignored.
void install_signal_handlers();
void set_time_limit(double seconds_from_now);

} // namespace vivace::cli
