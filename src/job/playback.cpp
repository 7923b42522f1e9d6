#include "job/playback.hpp"

#include <exception>
#include <utility>

#include "core/failure.hpp"
#include "core/system/memory.hpp"
#include "render/picture.hpp"

namespace vivace::detail {
namespace {

Playback::Status status_of(const Universe& universe) {
    return {universe.generation(), universe.population(), universe.bounds(), universe.engine()};
}

} // namespace

Playback::Playback(Pattern pattern, const UniverseOptions& options, Driver driver)
    : options_(options), driver_(driver), universe_(std::move(pattern), options) {
    if (driver == Driver::own_thread) {
        worker_ = std::thread([this] { work(); });
    }
}

Playback::~Playback() {
    interrupt();
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    if (worker_.joinable()) {
        worker_.join();
    }
}

void Playback::load(Pattern pattern, std::optional<std::uint64_t> memory,
                    const std::optional<RandomUpdates>& random) {
    UniverseOptions options = options_;
    options.memory = memory.value_or(options.memory);
    options.random = random.value_or(options.random);
    Universe next(std::move(pattern), options);
    cancel();
    universe_ = std::move(next);
}

void Playback::start(const Integer& generations) {
    const std::scoped_lock lock(mutex_);
    if (!step_) {
        target_ = universe_.generation() + generations;
        step_ = Progress{0, generations};
        cancelled_ = false;
        changed_.notify_all();
    }
}

bool Playback::wait(std::chrono::milliseconds patience) {
    if (driver_ == Driver::caller) {
        return !step_ || (patience.count() > 0 && run_stretch(patience, false));
    }
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return !step_; });
}

void Playback::cancel() {
    interrupt();
    while (!wait(first_stretch)) {
    }
}

std::optional<std::string> Playback::take_failure() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(failure_, std::nullopt);
}

void Playback::start_trail(std::uint64_t memory) {
    const Pattern present = snapshot();
    const std::scoped_lock lock(mutex_);
    trail_ = PatternAccess::cells(present).occupied();
    trail_memory_ = memory;
}

void Playback::end_trail() {
    const std::scoped_lock lock(mutex_);
    trail_.reset();
}

bool Playback::has_trail() {
    const std::scoped_lock lock(mutex_);
    return trail_.has_value();
}

Playback::Frame Playback::frame(const Viewport& viewport) {
    const auto lock = lock_for_reading();
    Frame frame = still_ ? Frame{still_status_, view_of(*still_, viewport)}
                         : Frame{status_of(universe_), view_of(universe_, viewport)};
    frame.status.step = step_;
    frame.status.target = target_;
    if (trail_ && !frame.pixels.empty()) {
        frame.trail.resize(frame.pixels.size());
        trail_->draw(viewport, frame.trail);
    }
    return frame;
}

Pattern Playback::snapshot() {
    const auto lock = lock_for_reading();
    return still_ ? *still_ : universe_.snapshot();
}

Integer Playback::generation() {
    const std::scoped_lock lock(mutex_);
    return step_ ? target_ - step_->total + step_->done : universe_.generation();
}

std::unique_lock<std::mutex> Playback::lock_for_reading() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return driver_ == Driver::caller || !step_ || still_; });
    return lock;
}

void Playback::work() {
    while (true) {
        {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return step_ || closing_; });
            if (closing_) {
                return;
            }
        }
        for (auto length = first_stretch; !run_stretch(length, true);) {
            length *= 2;
        }
    }
}

bool Playback::run_stretch(std::chrono::milliseconds length, bool then_take_still) {
    std::optional<std::string> failure;
    try {
        advance_until(std::chrono::steady_clock::now() + length);
        if (!cancelled_ && universe_.generation() != target_) {
            if (then_take_still) {
                take_still();
            }
            return false;
        }
    } catch (const std::exception& error) {
        failure = message_of(error);
    }
    const std::scoped_lock lock(mutex_);
    failure_ = std::move(failure);
    step_.reset();
    still_.reset();
    changed_.notify_all();
    return true;
}

void Playback::advance_until(std::chrono::steady_clock::time_point deadline) {
    const auto note_progress = [&](const Integer& generation) {
        const std::scoped_lock lock(mutex_);
        step_->done = step_->total - (target_ - generation);
        return !cancelled_ && std::chrono::steady_clock::now() < deadline;
    };
    for (Integer from = universe_.generation(); from != target_ && note_progress(from);
         from = universe_.generation()) {
        const bool is_traced = has_trail() && step_->total <= longest_traced_step;
        const Integer leg = is_traced ? std::min(target_ - from, Integer(1)) : target_ - from;
        if (universe_.advance(leg, [&](const Progress& progress) {
                return note_progress(from + progress.done);
            })) {
            extend_trail();
        }
    }
}

void Playback::extend_trail() {
    if (!has_trail()) {
        return;
    }
    const Pattern present = universe_.snapshot();
    const std::scoped_lock lock(mutex_);
    if (trail_) {
        // Taken out first, so that a trail that has failed does not fail the next step too.
        Cells longer =
            *std::exchange(trail_, std::nullopt) | PatternAccess::cells(present).occupied();
        check_memory("the trail", static_cast<double>(longer.bytes()), trail_memory_);
        trail_ = std::move(longer);
    }
}

void Playback::take_still() {
    Status status = status_of(universe_);
    Pattern still = universe_.snapshot();
    const std::scoped_lock lock(mutex_);
    still_status_ = std::move(status);
    still_ = std::move(still);
    changed_.notify_all();
}

} // namespace vivace::detail
