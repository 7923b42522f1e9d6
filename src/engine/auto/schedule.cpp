#include "engine/auto/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace vivace::detail {
namespace {

constexpr double shortest_turn = 0.002;
/// By how much an engine must be faster to take the lead, so that noise does not pass it around.
constexpr double winning_margin = 1.3;
/// Of the leaders' time so far.
constexpr double trial_share = 0.08;

/// How many times the leaders' time so far a challenger may take, beyond its usual share, while
/// there is still much to gain.
double head_start_multiple(const EngineTraits& challenger, const EngineTraits& leader) {
    if (leader.learns) {
        // Its finish may be much nearer than its rate says, so another learner gets equal time.
        return challenger.learns ? 1 : 0;
    }
    constexpr double for_a_steady_engine = 0.6;
    return challenger.learns ? challenger.head_start : for_a_steady_engine;
}

/// What the first part of a turn took beyond the later pace.
double starting_delay(const Outcome& outcome) {
    if (outcome.generations <= outcome.first_generations) {
        return 0;
    }
    const double pace = (outcome.seconds - outcome.first_seconds) /
                        (outcome.generations - outcome.first_generations);
    return std::max(outcome.first_seconds - (pace * outcome.first_generations), 0.0);
}

} // namespace

Schedule::Schedule(const std::vector<EngineTraits>& engines) {
    for (const EngineTraits& traits : engines) {
        records_.push_back({.traits = traits, .next_trial = traits.first_trial});
    }
}

Turn Schedule::next(std::size_t holder, double generations_left,
                    const HandoverGuess& handover_seconds) {
    const std::size_t old_leader = leader_;
    choose_leader(holder, handover_seconds);
    // A learner may take long to pass an engine that got ahead in a trial, so others need not wait
    // for that. The leader does get a turn between any two trials.
    for (const std::size_t engine : order_of_trials()) {
        if (!was_trial_ && engine != leader_ && engine != holder) {
            if (const auto trial = trial_of(engine, generations_left, handover_seconds)) {
                return *trial;
            }
        }
    }
    return {leader_, std::max(leaders_turn(leader_ != old_leader), shortest_turn), false};
}

void Schedule::choose_leader(std::size_t holder, const HandoverGuess& handover_seconds) {
    constexpr double handover_share = 0.5;
    const auto fastest = std::ranges::max_element(records_, {}, &Record::rate);
    if (fastest->rate > winning_margin * records_[leader_].rate) {
        leader_ = static_cast<std::size_t>(fastest - records_.begin());
    }
    // The pattern may have grown beyond all measure since the others' rates were taken. A holder
    // with no rate has failed, or has not moved.
    const Record& holding = records_[holder];
    const double affordable = holding.rate > 0
                                  ? handover_share * (leader_seconds_ + holding.trial_seconds)
                                  : std::numeric_limits<double>::max();
    if (leader_ != holder && handover_seconds(leader_) > affordable) {
        leader_ = holder;
    }
}

/// Where one learner does well, another is the likelier to do better.
std::vector<std::size_t> Schedule::order_of_trials() const {
    std::vector<std::size_t> order(records_.size());
    std::iota(order.begin(), order.end(), 0);
    if (learns(leader_)) {
        std::ranges::stable_partition(order, [this](std::size_t engine) { return learns(engine); });
    }
    return order;
}

/// Nothing if it is not worth one now. Either way it says when the engine is next considered.
std::optional<Turn> Schedule::trial_of(std::size_t engine, double generations_left,
                                       const HandoverGuess& handover_seconds) {
    // By how much the run must then have grown.
    constexpr double short_pause = 1.25;
    constexpr double long_pause = 2;
    Record& challenger = records_[engine];
    const double allowance = trial_allowance(challenger, generations_left);
    if (allowance < shortest_turn) {
        return std::nullopt;
    }
    // The cells may have to come back too, and moving them should take half of a trial at most.
    const double handover = std::max(handover_seconds(engine), challenger.handover_seconds);
    const double round_trip = 2 * handover;
    // Beside another learner, one that has lost would show nothing new in less time.
    const double shortest = learns(engine) && learns(leader_) ? challenger.seconds_since_start : 0;
    if (allowance < std::max(2 * round_trip, shortest)) {
        challenger.next_trial = leader_seconds_ * (std::isinf(handover) ? long_pause : short_pause);
        return std::nullopt;
    }
    challenger.last_trial = leader_seconds_;
    if (!learns(engine)) {
        challenger.next_trial = leader_seconds_ * long_pause;
        return Turn{engine, shortest_turn + handover, true};
    }
    challenger.next_trial = leader_seconds_ * short_pause;
    challenger.warming_up = allowance > trial_share * leader_seconds_;
    return Turn{engine, allowance - round_trip, true};
}

bool Schedule::deserves_trial(const Record& challenger, double seconds_left) const {
    constexpr double shortest_contested_job = 0.02;
    const Record& leader = records_[leader_];
    const bool is_due = leader_seconds_ >= challenger.next_trial;
    const bool could_win = challenger.traits.top_rate >= leader.rate;
    const bool has_much_to_gain = leader_seconds_ + seconds_left >= shortest_contested_job;
    const bool must_wait =
        challenger.traits.learns && (leader.traits.implies_chaos || leader.is_learning);
    return is_due && could_win && has_much_to_gain && !must_wait;
}

double Schedule::trial_allowance(const Record& challenger, double generations_left) const {
    constexpr double head_start_share = 0.15; // Of the time still to come.
    const Record& leader = records_[leader_];
    // One slow turn, such as one in which memory grew, does not put the finish far off.
    const double seconds_left =
        generations_left / std::max({leader.rate, leader.earlier_rate, 1e-9});
    if (!deserves_trial(challenger, seconds_left)) {
        return 0;
    }
    const double head_start =
        std::min(head_start_share * seconds_left,
                 head_start_multiple(challenger.traits, leader.traits) * leader_seconds_);
    return (trial_share * (leader_seconds_ - challenger.last_trial)) +
           std::max(head_start - challenger.trial_seconds, 0.0);
}

double Schedule::leaders_turn(bool is_new) const {
    if (!learns(leader_)) {
        constexpr double share_of_the_run = 0.125;
        constexpr double longest_turn = 1;
        return std::min(share_of_the_run * leader_seconds_, longest_turn);
    }
    // A learner shows nothing until a step is done, and its steps grow. One that has just taken the
    // lead may have to start afresh, and learn it all again.
    return records_[leader_].seconds_since_start * (is_new ? 1.5 : 0.5);
}

void Schedule::record(const Turn& turn, const Outcome& outcome) {
    // An engine that loses by so much is left alone until the run has grown so many times longer.
    constexpr double hopeless_margin = 100;
    constexpr double hopeless_pause = 4;
    const double delay = starting_delay(outcome);
    was_trial_ = turn.is_trial;
    Record& record = records_[turn.engine];
    (turn.is_trial ? record.trial_seconds : leader_seconds_) +=
        outcome.handover_seconds + outcome.seconds;
    record.handover_seconds = std::max(
        record.handover_seconds, outcome.handover_seconds + (record.traits.learns ? 0 : delay));
    record.seconds_since_start += outcome.seconds;
    record.seconds_since_progress += outcome.seconds - delay;
    record.measure_rate(outcome.generations);
    if (turn.is_trial && !record.traits.learns &&
        record.rate * hopeless_margin < records_[leader_].rate) {
        record.next_trial = hopeless_pause * leader_seconds_;
    }
}

void Schedule::Record::measure_rate(double generations) {
    const double seconds = std::max(seconds_since_progress, 1e-9);
    if (generations > 0) {
        is_learning = traits.learns && generations / seconds > winning_margin * rate;
        earlier_rate = std::exchange(rate, generations / seconds);
        seconds_since_progress = 0;
        last_progress = generations;
    } else {
        earlier_rate = 0;
        // The step in hand may well be as long as the last turn's.
        rate = std::min(rate, last_progress / seconds);
    }
}

bool Schedule::should_catch_up(std::size_t engine, double generations) const {
    // A learner that is warming up is kept until the run has grown so many times longer.
    constexpr double warm_up_patience = 4;
    const Record& record = records_[engine];
    if (record.warming_up && engine != leader_ && record.seconds_since_start > 0 &&
        leader_seconds_ < warm_up_patience * record.started) {
        return true;
    }
    // A fresh start costs a handover, the leaving engine's half of which may be unmeasured, and it
    // loses what has been learnt or seen of a cycle.
    const double worth = record.seconds_since_start * (record.traits.learns ? 2 : 0.25);
    return generations <= record.rate * ((3 * record.handover_seconds) + worth);
}

void Schedule::note_fresh_start(std::size_t engine) {
    Record& record = records_[engine];
    record.started = leader_seconds_;
    record.handover_seconds = 0;
    record.seconds_since_start = 0;
    record.seconds_since_progress = 0;
}

void Schedule::retire(std::size_t engine, std::size_t successor) {
    records_[successor].rate = std::ranges::max(records_, {}, &Record::rate).rate;
    depose(engine, successor);
}

void Schedule::depose(std::size_t engine, std::size_t successor) {
    records_[engine].rate = 0;
    leader_ = successor;
}

} // namespace vivace::detail
