#include "engine/auto/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace vivace::detail {
namespace {

constexpr double shortest_turn = 0.002;
/// A job this short has too little to gain from a trial.
constexpr double shortest_contested_job = 0.02;
/// By how much an engine must be faster to take the lead, so that noise does not pass it around.
constexpr double winning_margin = 1.3;
/// An engine that loses by so much is left alone until the run has grown so many times longer.
constexpr double hopeless_margin = 100;
constexpr double hopeless_pause = 4;
/// Of the leaders' time so far.
constexpr double trial_share = 0.08;
constexpr double handover_share = 0.5;
/// A learner's extra: this share of the time still to come, up to a multiple of that gone by.
constexpr double warm_up_share = 0.15;
constexpr double warm_up_multiple = 8;
/// Between steady engines, the same lets a trial come while there is still much to gain by it.
constexpr double early_trial_multiple = 0.6;
/// Meanwhile a learner keeps what it has learnt until the run has grown so many times longer.
constexpr double warm_up_patience = 4;

} // namespace

Schedule::Schedule(const std::vector<EngineTraits>& engines) {
    for (const EngineTraits& traits : engines) {
        records_.push_back({.traits = traits, .next_trial = traits.first_trial});
    }
}

double Schedule::trial_allowance(const Record& challenger, double generations_left) const {
    const Record& leader = records_[leader_];
    // One slow turn, such as one in which memory grew, does not put the finish far off.
    const double seconds_left =
        generations_left / std::max({leader.rate, leader.earlier_rate, 1e-9});
    if (leader_seconds_ < challenger.next_trial || challenger.traits.top_rate < leader.rate ||
        leader_seconds_ + seconds_left < shortest_contested_job ||
        (challenger.traits.learns && (leader.traits.implies_chaos || leader.is_learning))) {
        return 0;
    }
    // Another learner's finish may be much nearer than its rate says, so against one it is equal
    // time.
    const bool learns = challenger.traits.learns;
    const double multiple = learns ? (leader.traits.learns ? 1 : warm_up_multiple)
                                   : (leader.traits.learns ? 0 : early_trial_multiple);
    const double warm_up = std::min(warm_up_share * seconds_left, multiple * leader_seconds_);
    return (trial_share * (leader_seconds_ - challenger.last_trial)) +
           std::max(warm_up - challenger.trial_seconds, 0.0);
}

void Schedule::choose_leader(std::size_t holder, const HandoverGuess& handover_seconds) {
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

Turn Schedule::next(std::size_t holder, double generations_left,
                    const HandoverGuess& handover_seconds) {
    const std::size_t old_leader = leader_;
    choose_leader(holder, handover_seconds);
    // A learner may take long to pass an engine that got ahead in a trial, so others need not wait
    // for that. The leader does get a turn between any two trials.
    for (const std::size_t engine : order_of_trials()) {
        Record& challenger = records_[engine];
        const double allowance = trial_allowance(challenger, generations_left);
        if (was_trial_ || engine == leader_ || engine == holder || allowance < shortest_turn) {
            continue;
        }
        // The cells may have to come back too.
        const double handover = std::max(handover_seconds(engine), challenger.handover_seconds);
        const bool learns = challenger.traits.learns;
        // Beside another learner, one that has lost would show nothing new in less time.
        const double shortest =
            learns && records_[leader_].traits.learns ? challenger.seconds_since_start : 0;
        const bool affordable = allowance >= std::max(4 * handover, shortest);
        const double pause = std::isinf(handover) || (affordable && !learns) ? 2 : 1.25;
        challenger.next_trial = leader_seconds_ * pause;
        if (affordable) {
            challenger.last_trial = leader_seconds_;
            challenger.warming_up = learns && allowance > trial_share * leader_seconds_;
            return {engine, learns ? allowance - (2 * handover) : shortest_turn + handover, true};
        }
    }
    // A learner shows nothing until a step is done, and its steps grow. One that has just
    // taken the lead may have to start afresh, and learn it all again.
    const Record& leader = records_[leader_];
    const double seconds = leader.traits.learns
                               ? leader.seconds_since_start * (leader_ == old_leader ? 0.5 : 1.5)
                               : std::min(leader_seconds_ / 8, 1.0);
    return {leader_, std::max(seconds, shortest_turn), false};
}

void Schedule::record(const Turn& turn, const Outcome& outcome) {
    // What the first part took beyond the later pace does not count towards the rate.
    double delay = 0;
    if (outcome.generations > outcome.first_generations) {
        const double pace = (outcome.seconds - outcome.first_seconds) /
                            (outcome.generations - outcome.first_generations);
        delay = std::max(outcome.first_seconds - (pace * outcome.first_generations), 0.0);
    }
    was_trial_ = turn.is_trial;
    Record& record = records_[turn.engine];
    (turn.is_trial ? record.trial_seconds : leader_seconds_) +=
        outcome.handover_seconds + outcome.seconds;
    record.handover_seconds = std::max(
        record.handover_seconds, outcome.handover_seconds + (record.traits.learns ? 0 : delay));
    record.seconds_since_start += outcome.seconds;
    record.seconds_since_progress += outcome.seconds - delay;
    const double seconds = std::max(record.seconds_since_progress, 1e-9);
    if (outcome.generations > 0) {
        record.is_learning =
            record.traits.learns && outcome.generations / seconds > winning_margin * record.rate;
        record.earlier_rate = std::exchange(record.rate, outcome.generations / seconds);
        record.seconds_since_progress = 0;
        record.last_progress = outcome.generations;
    } else {
        record.earlier_rate = 0;
        // The step in hand may well be as long as the last turn's.
        record.rate = std::min(record.rate, record.last_progress / seconds);
    }
    if (turn.is_trial && !record.traits.learns &&
        record.rate * hopeless_margin < records_[leader_].rate) {
        record.next_trial = hopeless_pause * leader_seconds_;
    }
}

bool Schedule::should_catch_up(std::size_t engine, double generations) const {
    // A fresh start costs a handover, the leaving engine's half of which may be unmeasured, and it
    // loses what has been learnt or seen of a cycle.
    const Record& record = records_[engine];
    if (record.warming_up && engine != leader_ && record.seconds_since_start > 0 &&
        leader_seconds_ < warm_up_patience * record.started) {
        return true;
    }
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
