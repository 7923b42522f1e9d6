/// A universe that advances on a thread of its own, so that a person can look around, and cancel,
/// during a step of any length. The terminal player and the browser's viewer both stand on it.
///
/// A `Universe` cannot be asked anything while it advances. Most steps take milliseconds, and
/// questions simply wait for them. A step that takes longer is interrupted to take a still, which
/// answers the questions while the step goes on. Each stretch between stills is twice as long as
/// the last, so an engine that loses work to an interruption can at worst double its time.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <vivace/universe.hpp>

namespace vivace::detail {

/// Use each one from one thread at a time.
class Playback {
public:
    struct Status {
        Integer generation{};
        Integer population{};
        std::optional<Rect> bounds{};
        Engine engine = Engine::automatic;
        /// While a step runs: the generations done so far, out of all.
        std::optional<Progress> step{};
    };

    struct Frame {
        Status status;
        /// As from `Universe::view`.
        std::vector<std::uint8_t> pixels;
    };

    Playback(Pattern pattern, const UniverseOptions& options);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback();

    /// Cancels any step. Throws `Error`, and keeps the old pattern, if the engine refuses the new.
    void load(Pattern pattern);

    /// Starts a step, unless one is running.
    void start(const Integer& generations);
    /// Whether the step, if any, is over by `patience` from now.
    bool wait(std::chrono::milliseconds patience);
    /// Returns once the step has stopped, at whatever generation it had reached.
    void cancel();
    /// Why a step stopped short, once; it is usually a lack of memory.
    std::optional<std::string> take_failure();

    Frame frame(const Viewport& viewport);
    Status status() { return frame({}).status; }
    Pattern snapshot();

private:
    void work();
    void run_step(const Integer& generations);
    /// Waits until `still_` or else `universe_` may be asked.
    std::unique_lock<std::mutex> lock_for_reading();

    UniverseOptions options_;
    Universe universe_; // The worker's while `step_` is set.

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Progress> step_;
    std::optional<Pattern> still_;
    Status still_status_;
    std::optional<std::string> failure_;
    bool closing_ = false;
    std::atomic<bool> cancelled_ = false;

    std::thread worker_;
};

} // namespace vivace::detail
