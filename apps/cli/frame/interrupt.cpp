#include "frame/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include <unistd.h>

#include "core/text/commas.hpp"

namespace vivace::cli {
namespace {

std::atomic<int> live_guards = 0;
std::atomic<std::int64_t> first_signal_time = 0; // In milliseconds; 0 until there is one.

void on_signal(int /*signal*/) {
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const std::int64_t now = (clock.tv_sec * 1000) + (clock.tv_nsec / 1'000'000) + 1;
    // `timeout` and batch systems send one signal twice over, which is not insisting.
    constexpr std::int64_t patience = 1000;
    std::int64_t first = 0;
    const bool insists =
        !first_signal_time.compare_exchange_strong(first, now) && now - first >= patience;
    if (live_guards == 0 || insists) {
        _exit(interrupted_status);
    }
}

} // namespace

Interrupted Interrupted::at(const Integer& generation) {
    return Interrupted{"interrupted at generation " + (generation.fits_int64()
                                                           ? generation.to_string()
                                                           : detail::abbreviated(generation))};
}

Interrupted Interrupted::saved(const Integer& generation, const std::string& checkpoint) {
    return Interrupted{at(generation).what() + (", which is saved in " + checkpoint) +
                       "; the same command resumes from there"};
}

InterruptGuard::InterruptGuard() {
    ++live_guards;
}

InterruptGuard::~InterruptGuard() {
    --live_guards;
}

bool interrupted() {
    return first_signal_time != 0;
}

void throw_if_interrupted() {
    if (interrupted()) {
        throw Interrupted();
    }
}

void install_signal_handlers() {
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace vivace::cli
