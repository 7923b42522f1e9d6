/// Whose turn it is, when engines share a run.
///
/// Nothing in a pattern says which engine will be fastest, so they are measured. The *leader*, the
/// one that last made most generations per second, has most of the time. The others get *trials*,
/// paid for by a small share of the leader's time, and further and further apart.
///
/// An engine that *learns* (HashLife) starts slowly and may end up millions of times faster, so a
/// short trial says little. While the leader's finish is far off, a learner may therefore take most
/// of the time, up to a small share of what the leader would still need. It does not
/// interrupt another learner that is still speeding up.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

namespace vivace::detail {

/// Seconds from any fixed moment. Time affects how a run is computed, and never its cells.
using Clock = std::function<double()>;

inline double steady_seconds() {
    using namespace std::chrono;
    return duration<double>(steady_clock::now().time_since_epoch()).count();
}

/// What is known of an engine beforehand.
struct EngineTraits {
    bool learns = false;
    /// Whether it leads only on patterns too busy for a learner to be worth trying.
    bool implies_chaos = false;
    /// Generations per second that it cannot exceed.
    double top_rate = std::numeric_limits<double>::infinity();
    /// For a learner: how many times a steady leader's time it may take, while there is much to
    /// gain.
    double head_start = 8;
    /// The seconds that a run lasts before it is first considered.
    double first_trial = 0;
};

struct Turn {
    std::size_t engine = 0;
    /// Not counting the time to hand it the cells.
    double seconds = 0;
    bool is_trial = false;
};

/// What came of a turn.
struct Outcome {
    double handover_seconds = 0;
    double seconds = 0;
    double generations = 0;
    /// The part of both that says little of an engine that has just got the cells. A steady one has
    /// cold caches and untouched memory until its first progress, and may still be laying the cells
    /// out. A learner's lasts until its last progress in the first half of the turn.
    double first_seconds = 0;
    double first_generations = 0;
};

/// The seconds that moving the cells to an engine would take: infinite if it cannot take them.
using HandoverGuess = std::function<double(std::size_t engine)>;

class Schedule {
public:
    /// The first engine leads at first.
    explicit Schedule(const std::vector<EngineTraits>& engines);

    /// `holder` is the engine that is furthest on. A guess may itself take a while.
    Turn next(std::size_t holder, double generations_left, const HandoverGuess& handover_seconds);
    void record(const Turn& turn, const Outcome& outcome);

    /// Whether an engine that was left `generations` behind had better catch up than start afresh.
    bool should_catch_up(std::size_t engine, double generations) const;
    void note_fresh_start(std::size_t engine);
    /// Passes the lead from an engine that has failed.
    void depose(std::size_t engine, std::size_t successor);
    /// Passes it from one that no longer suits the cells, to one that then gets a turn.
    void retire(std::size_t engine, std::size_t successor);

    std::size_t leader() const { return leader_; }
    bool learns(std::size_t engine) const { return records_[engine].traits.learns; }
    /// Whether it has not run since it got the cells.
    bool is_starting(std::size_t engine) const { return records_[engine].seconds_since_start == 0; }

private:
    struct Record {
        EngineTraits traits;
        /// Generations per second, as last measured and the time before.
        double rate = 0;
        double earlier_rate = 0;
        double handover_seconds = 0;
        double seconds_since_start = 0;
        double seconds_since_progress = 0;
        double last_progress = 0;
        double trial_seconds = 0;
        /// Whether its latest trial drew on a learner's extra.
        bool warming_up = false;
        /// Whether it is a learner that was still speeding up when it last made progress.
        bool is_learning = false;
        /// These three are moments, in leaders' seconds.
        double started = 0;
        double last_trial = 0;
        double next_trial = 0;

        void measure_rate(double generations);
    };

    void choose_leader(std::size_t holder, const HandoverGuess& handover_seconds);
    std::vector<std::size_t> order_of_trials() const;
    std::optional<Turn> trial_of(std::size_t engine, double generations_left,
                                 const HandoverGuess& handover_seconds);
    bool deserves_trial(const Record& challenger, double seconds_left) const;
    double trial_allowance(const Record& challenger, double generations_left) const;
    double leaders_turn(bool is_new) const;

    std::vector<Record> records_;
    std::size_t leader_ = 0;
    /// The time of all turns that were not trials.
    double leader_seconds_ = 0;
    bool was_trial_ = false;
};

} // namespace vivace::detail
