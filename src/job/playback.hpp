/// A universe that advances in stretches, so that a person can look around, and cancel, during a
/// step of any length. The terminal player and the browser's viewer both stand on it.
///
/// A `Universe` cannot be asked anything while it advances. Most steps take milliseconds, and
/// questions simply wait for them. A step that takes longer is interrupted to take a still, which
/// answers the questions while the step goes on. Each stretch between stills is twice as long as
/// the last, so an engine that loses work to an interruption can at worst double its time.
///
/// Where there are no threads, the caller runs each stretch by waiting, and asks between them.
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

#include "pattern/cells.hpp"

namespace vivace::detail {

/// Use each one from one thread at a time, but for `interrupt` and `wait`.
class Playback {
public:
    /// Who runs the steps.
    enum class Driver : std::uint8_t { own_thread, caller };

    struct Status {
        Integer generation{};
        Integer population{};
        std::optional<Rect> bounds{};
        Engine engine = Engine::automatic;
        /// While a step runs: the generations done so far, out of all, and where it will end.
        std::optional<Progress> step{};
        Integer target{};
    };

    struct Frame {
        Status status;
        /// As from `view_of`.
        std::vector<std::uint8_t> pixels;
        /// The density of the cells that have been alive. Empty unless there is a trail.
        std::vector<std::uint8_t> trail{};
    };

    /// How long a question waits for a step.
    static constexpr std::chrono::milliseconds first_stretch{80};
    /// A longer step runs at full speed, and adds only its last generation to the trail.
    static constexpr int longest_traced_step = 10'000;

    Playback(Pattern pattern, const UniverseOptions& options, Driver driver = Driver::own_thread);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback();

    /// Cancels any step. Throws `Error`, and keeps the old pattern, if the engine refuses the new.
    /// The new one runs within `memory`, and with `random`, if those are given.
    void load(Pattern pattern, std::optional<std::uint64_t> memory = {},
              const std::optional<RandomUpdates>& random = {});

    /// Starts a step, unless one is running.
    void start(const Integer& generations);
    /// Whether the step, if any, is over by `patience` from now.
    bool wait(std::chrono::milliseconds patience);
    /// Makes the step stop soon, at whatever generation it has reached.
    void interrupt() { cancelled_ = true; }
    /// Returns once it has.
    void cancel();
    /// Why a step stopped short, once; it is usually a lack of memory.
    std::optional<std::string> take_failure();

    /// Starts afresh a record of where cells have been. It ends, with a failure, past `memory`.
    void start_trail(std::uint64_t memory);
    void end_trail();
    bool has_trail();

    Frame frame(const Viewport& viewport);
    Status status() { return frame({}).status; }
    Pattern snapshot();
    /// During a step, the generation that it has reached. It never waits.
    Integer generation();

private:
    void work();
    /// Returns whether the step is over, which it is after a failure too.
    bool run_stretch(std::chrono::milliseconds length, bool then_take_still);
    void advance_until(std::chrono::steady_clock::time_point deadline);
    void extend_trail();
    void take_still();
    /// Waits until `still_` or else `universe_` may be asked.
    std::unique_lock<std::mutex> lock_for_reading();

    UniverseOptions options_;
    Driver driver_;
    Universe universe_; // The worker's while `step_` is set.

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Progress> step_;
    Integer target_;
    std::optional<Pattern> still_;
    Status still_status_;
    std::optional<Cells> trail_;
    std::uint64_t trail_memory_ = 0;
    std::optional<std::string> failure_;
    bool closing_ = false;
    std::atomic<bool> cancelled_ = false;

    std::thread worker_;
};

} // namespace vivace::detail
