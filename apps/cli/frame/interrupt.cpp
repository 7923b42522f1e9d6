#include "frame/interrupt.hpp"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>

#include "core/text/commas.hpp"
#include "job/options/values.hpp"
#include "platform/terminal.hpp"

namespace vivace::cli {
namespace {

std::atomic<int> live_guards = 0;
std::atomic<std::int64_t> first_signal_time = 0; // In milliseconds; 0 until there is one.
std::atomic<std::int64_t> deadline = 0;          // Likewise.
std::atomic<bool> signal_is_known = false;

/// Safe in a signal handler, and never 0.
std::int64_t milliseconds_now() {
    return (std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1)) + 1;
}

void on_signal() {
    const std::int64_t now = milliseconds_now();
    // `timeout` and batch systems send one signal twice over, which is not insisting.
    constexpr std::int64_t patience = 1000;
    std::int64_t first = 0;
    const bool insists =
        !first_signal_time.compare_exchange_strong(first, now) && now - first >= patience;
    if (live_guards == 0 || insists) {
        std::_Exit(static_cast<int>(Status::interrupted));
    }
}

} // namespace

Status status_of(const std::exception& error) {
    if (const auto* ending = dynamic_cast<const Ending*>(&error)) {
        return ending->status();
    }
    return dynamic_cast<const detail::UsageError*>(&error) != nullptr ? Status::usage
                                                                      : Status::failure;
}

std::string at_generation(const Integer& generation) {
    return "at generation " +
           (generation.fits_int64() ? generation.to_string() : detail::abbreviated(generation));
}

InterruptGuard::InterruptGuard() {
    ++live_guards;
}

InterruptGuard::~InterruptGuard() {
    --live_guards;
}

bool interrupted() {
    if (first_signal_time == 0) {
        return false;
    }
    signal_is_known = true;
    return true;
}

void throw_if_interrupted() {
    if (interrupted()) {
        throw Interrupted();
    }
}

void interrupt() {
    std::int64_t none = 0;
    first_signal_time.compare_exchange_strong(none, milliseconds_now());
}

void throw_if_signal_unanswered() {
    // Long enough for the work's own callback to come first, and to say more.
    constexpr std::int64_t wait = 300;
    if (first_signal_time != 0 && !signal_is_known &&
        milliseconds_now() - first_signal_time > wait) {
        throw_if_interrupted();
    }
}

bool out_of_time() {
    return deadline != 0 && milliseconds_now() >= deadline;
}

void set_time_limit(double seconds_from_now) {
    deadline = milliseconds_now() + static_cast<std::int64_t>(seconds_from_now * 1000);
}

void install_signal_handlers() {
    platform::on_request_to_end(on_signal);
}

} // namespace vivace::cli
