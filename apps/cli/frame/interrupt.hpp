/// SIGINT and SIGTERM. They end the program on the spot, with status 130, unless an
/// `InterruptGuard` is alive: so code that has nothing to save or restore need not think of them.
#pragma once

#include <stdexcept>
#include <string>

#include <vivace/integer.hpp>

namespace vivace::cli {

constexpr int interrupted_status = 130;

/// Ends a command with status 130.
class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("interrupted") {}
    using std::runtime_error::runtime_error;

    static Interrupted at(const Integer& generation);
    static Interrupted saved(const Integer& generation, const std::string& checkpoint);
};

/// While one is alive, a signal only sets `interrupted()`, and makes `poll` and the like return
/// early. A user who insists, with another signal a second or more later, still ends the program.
class InterruptGuard {
public:
    InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard(InterruptGuard&&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    InterruptGuard& operator=(InterruptGuard&&) = delete;
    ~InterruptGuard();
};

/// Safe on any thread.
bool interrupted();
void throw_if_interrupted();

/// Also turns a closed pipe and a file size limit from signals into errors. The frame calls it.
void install_signal_handlers();

} // namespace vivace::cli
