#include "options/meter.hpp"

#include <cmath>

#include <fmt/core.h>

#include "frame/console.hpp"
#include "platform/desktop.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace vivace::cli {
namespace {

using namespace std::chrono_literals;

/// `a / b`, where either may be too large for a `double`.
double quotient(const Integer& a, const Integer& b) {
    constexpr std::uint64_t kept_bits = 512;
    const std::uint64_t dropped = std::max(b.bit_width(), kept_bits) - kept_bits;
    return (a >> dropped).to_double() / (b >> dropped).to_double();
}

std::string describe_duration(double seconds) {
    constexpr long minute = 60;
    constexpr long hour = 60 * minute;
    constexpr long day = 24 * hour;
    if (seconds > 365 * day) {
        return "over a year";
    }
    const long whole = std::lround(std::ceil(seconds));
    if (whole < minute) {
        return fmt::format("{} s", whole);
    }
    if (whole < hour) {
        return fmt::format("{} min {} s", whole / minute, whole % minute);
    }
    if (whole < 2 * day) {
        return fmt::format("{} h {} min", whole / hour, whole % hour / minute);
    }
    return fmt::format("{} days", whole / day);
}

} // namespace

Meter::Meter(const Arguments& arguments, std::string_view unit)
    : unit_(unit),
      visible_(!arguments.has("--quiet") && platform::is_terminal(platform::standard_error) &&
               platform::environment("TERM") != "dumb") {}

Meter::~Meter() {
    show_status("");
}

bool Meter::update(const Progress& progress, double in_hand) {
    const Clock::time_point now = Clock::now();
    if (visible_ && now >= next_look_) {
        next_look_ = now + 200ms;
        recent_.push_back({now, progress.done, in_hand});
        while (now - recent_.front().time > 20s && recent_.size() > 2) {
            recent_.pop_front();
        }
        if (now - start_ >= 1s) {
            show_status(describe(progress));
        }
    }
    return !interrupted() && !out_of_time();
}

ProgressCallback Meter::callback() {
    return [this](const Progress& progress) { return update(progress); };
}

ProgressCallback Meter::untimed_callback() {
    return [this](const Progress& progress) { return update(progress) || !interrupted(); };
}

std::string Meter::describe(const Progress& progress) const {
    if (progress.total == 0) { // No end is known.
        return fmt::format("{} {}s so far", detail::abbreviated(progress.done), unit_);
    }
    constexpr int parts = 1 << 16; // Of a unit.
    const auto in_parts = [](const Sample& sample) {
        return (sample.done * parts) + static_cast<std::int64_t>(sample.in_hand * parts);
    };
    const Integer done = in_parts(recent_.back());
    const Integer total = progress.total * parts;
    std::string line = fmt::format("{} of {} {}s", detail::abbreviated(done / parts),
                                   detail::abbreviated(progress.total), unit_);
    line += fmt::format(" ({:.0f}%)", std::floor(100 * quotient(done, total)));
    if (const Integer gained = done - in_parts(recent_.front()); gained > 0) {
        const std::chrono::duration<double> taken = recent_.back().time - recent_.front().time;
        const double left = taken.count() * quotient(total - done, gained);
        line += fmt::format(", {} left", describe_duration(left));
    }
    return line;
}

} // namespace vivace::cli
