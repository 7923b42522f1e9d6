#include "job/playback.hpp"

#include <exception>
#include <utility>

#include "render/picture.hpp"

namespace vivace::detail {
namespace {

constexpr std::chrono::milliseconds first_stretch{80};

Playback::Status status_of(const Universe& universe) {
    return {universe.generation(), universe.population(), universe.bounds(), universe.engine()};
}

} // namespace

Playback::Playback(Pattern pattern, const UniverseOptions& options)
    : options_(options), universe_(std::move(pattern), options), worker_([this] { work(); }) {}

Playback::~Playback() {
    cancel();
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    worker_.join();
}

void Playback::load(Pattern pattern) {
    Universe next(std::move(pattern), options_);
    cancel();
    universe_ = std::move(next);
}

void Playback::start(const Integer& generations) {
    const std::scoped_lock lock(mutex_);
    if (!step_) {
        step_ = Progress{0, generations};
        cancelled_ = false;
        changed_.notify_all();
    }
}

bool Playback::wait(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return !step_; });
}

void Playback::cancel() {
    cancelled_ = true;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !step_; });
}

std::optional<std::string> Playback::take_failure() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(failure_, std::nullopt);
}

Playback::Frame Playback::frame(const Viewport& viewport) {
    const auto lock = lock_for_reading();
    Frame frame = still_ ? Frame{still_status_, view_of(*still_, viewport)}
                         : Frame{status_of(universe_), view_of(universe_, viewport)};
    frame.status.step = step_;
    return frame;
}

Pattern Playback::snapshot() {
    const auto lock = lock_for_reading();
    return still_ ? *still_ : universe_.snapshot();
}

std::unique_lock<std::mutex> Playback::lock_for_reading() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !step_ || still_; });
    return lock;
}

void Playback::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return step_ || closing_; });
        if (closing_) {
            return;
        }
        const Integer generations = step_->total;
        std::optional<std::string> failure;
        lock.unlock();
        try {
            run_step(generations);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        lock.lock();
        failure_ = std::move(failure);
        step_.reset();
        still_.reset();
        changed_.notify_all();
    }
}

void Playback::run_step(const Integer& generations) {
    using Clock = std::chrono::steady_clock;
    const Integer target = universe_.generation() + generations;
    for (auto stretch = first_stretch;; stretch *= 2) {
        const Integer left = target - universe_.generation();
        const auto deadline = Clock::now() + stretch;
        const bool arrived = universe_.advance(left, [&](const Progress& progress) {
            const std::scoped_lock lock(mutex_);
            step_->done = generations - left + progress.done;
            return !cancelled_ && Clock::now() < deadline;
        });
        if (arrived || cancelled_) {
            return;
        }
        Status status = status_of(universe_);
        Pattern still = universe_.snapshot();
        const std::scoped_lock lock(mutex_);
        still_status_ = std::move(status);
        still_ = std::move(still);
        changed_.notify_all();
    }
}

} // namespace vivace::detail
