/// The engines that share a run, and the memory that each may hold.
///
/// Whichever engine is furthest on has the cells. One other may wait where its last turn left it,
/// keeping what it has learnt, and both then hold only a share of the memory. Once that proves too
/// small, the engines live one at a time, each with all of it.
#pragma once

#include <algorithm>

#include "core/rule/two_state.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/engines.hpp"

namespace vivace::detail {

class EnginePool {
public:
    EnginePool(Cells cells, const Setup& setup, std::vector<Candidate> candidates)
        : setup_(setup), candidates_(std::move(candidates)), steppers_(candidates_.size()) {
        if (holds_whole_board(candidates_[0].engine)) {
            // With no copy kept here, it can advance the board in the board's own memory.
            start(0, std::move(cells), setup.generation);
        } else {
            park(std::move(cells), setup.generation, candidates_[0].engine);
        }
    }

    /// The one furthest on.
    Stepper& current() const { return *current_; }
    Engine engine() const { return parked_ ? parked_for_ : current_->engine(); }
    /// Null unless that engine is alive.
    Stepper* find(std::size_t engine) const { return steppers_[engine].get(); }
    /// The engine that is `current`, unless the cells are parked.
    std::optional<std::size_t> holder() const {
        const auto found = std::ranges::find(steppers_, current_, &std::unique_ptr<Stepper>::get);
        return parked_ ? std::nullopt : std::optional<std::size_t>(found - steppers_.begin());
    }
    /// The cells of a `leader` that is a little behind say as much as the current ones.
    bool can_take_over(std::size_t engine, std::size_t leader) const {
        const Candidate& candidate = candidates_[engine];
        Stepper& sample =
            candidate.traits.learns && find(leader) != nullptr ? *find(leader) : *current_;
        // A waiting learner has been asked about before, and asking is dear. A waiting board would
        // grow to hold cells that no longer suit it.
        const bool is_known_to_suit =
            candidate.traits.learns ? find(engine) != nullptr : find(engine) == current_;
        return can_hold(candidate.engine, current_->bounds()) &&
               (is_known_to_suit || !candidate.suits || candidate.suits(sample));
    }

    /// Whether a handover would be from tiles to a board on the plane.
    bool is_repacking(std::size_t to) const {
        return setup_.grid.is_unbounded() && TwoStateRule::takes(setup_.rule) &&
               engine() != Engine::hash && candidates_[to].engine == Engine::dense;
    }

    /// If the cells have changed so that they no longer suit their steady holder, the steady engine
    /// that should have them instead. A trial might come too late, as handovers grow with the
    /// cells.
    std::optional<std::size_t> successor() const {
        const Candidate* const holding = holder() ? &candidates_[*holder()] : nullptr;
        if (one_at_a_time_ || holding == nullptr || holding->traits.learns || !holding->suits ||
            holding->suits(*current_)) {
            return std::nullopt;
        }
        return std::ranges::find_if(
                   candidates_,
                   [](const Candidate& other) { return !other.traits.learns && !other.suits; }) -
               candidates_.begin();
    }

    /// Starts `engine` afresh on the current cells. The one that waits is the `leader`, if alive.
    void hand_over(std::size_t engine, std::size_t leader) {
        if (one_at_a_time_) {
            park_current();
        } else if (engine != leader && find(leader) != nullptr && find(leader) != current_) {
            park(current_->cells(), current_->generation(), this->engine(), leader);
        } else {
            drop_all_but_current();
        }
        start(engine, current_->cells(), current_->generation());
    }
    /// Makes `engine` current, if it is alive and has caught up.
    void follow(std::size_t engine) {
        if (find(engine) != nullptr && find(engine)->generation() >= current_->generation()) {
            current_ = find(engine);
            parked_.reset();
        }
    }
    void drop_unless_current(std::size_t engine) {
        if (find(engine) != current_) {
            steppers_[engine].reset();
        }
    }
    /// Gives each engine all the memory from now on. False if it had that already.
    bool stop_sharing() {
        if (!one_at_a_time_) {
            park_current();
        }
        return !std::exchange(one_at_a_time_, true);
    }

private:
    void start(std::size_t engine, Cells cells, const Integer& generation) {
        Setup setup = setup_;
        setup.generation = generation;
        if (!one_at_a_time_) {
            const double share =
                candidates_[engine].memory_share * static_cast<double>(setup.memory);
            setup.memory = std::max<std::uint64_t>(static_cast<std::uint64_t>(share), 1);
        }
        steppers_[engine] = candidates_[engine].make(std::move(cells), setup);
        current_ = find(engine);
        parked_.reset();
    }
    void park(Cells cells, const Integer& generation, Engine engine,
              std::optional<std::size_t> kept = {}) {
        // The reference engine holds cells as they are, so it can stand in for any other.
        parked_ = make_stepper(Engine::reference, std::move(cells),
                               {setup_.rule, setup_.grid, generation});
        parked_for_ = engine;
        current_ = parked_.get();
        drop_all_but_current(kept);
    }
    void park_current() { park(current_->cells(), current_->generation(), engine()); }
    void drop_all_but_current(std::optional<std::size_t> kept = {}) {
        for (std::size_t engine = 0; engine < steppers_.size(); ++engine) {
            if (engine != kept) {
                drop_unless_current(engine);
            }
        }
    }

    Setup setup_;
    std::vector<Candidate> candidates_;
    std::vector<std::unique_ptr<Stepper>> steppers_;
    std::unique_ptr<Stepper> parked_;
    Engine parked_for_{};
    Stepper* current_ = nullptr;
    bool one_at_a_time_ = false;
};

} // namespace vivace::detail
