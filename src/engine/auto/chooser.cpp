#include "engine/auto/chooser.hpp"

#include <algorithm>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"

namespace vivace::detail {
namespace {

/// Stands in for an engine until one is needed, and while none can hold the cells.
class ParkedCells final : public Stepper {
public:
    ParkedCells(Cells cells, Integer generation, Engine engine)
        : cells_(std::move(cells)), generation_(std::move(generation)), engine_(engine) {}

    Engine engine() const override { return engine_; }
    Integer generation() const override { return generation_; }
    void advance_to(const Integer& /*target*/, const Poll& /*poll*/) override {}
    Cells cells() override { return cells_; }

private:
    Cells cells_;
    Integer generation_;
    Engine engine_;
};

class Chooser final : public Stepper {
public:
    Chooser(Cells cells, const Setup& setup, std::vector<Candidate> candidates, Clock clock)
        : setup_(setup), clock_(std::move(clock)), schedule_(temperaments_of(candidates)) {
        for (Candidate& candidate : candidates) {
            entries_.push_back({std::move(candidate)});
        }
        Entry& first = entries_.front();
        if (first.candidate.engine == Engine::dense) {
            // With no copy kept here, it can advance the board in the board's own memory.
            first.stepper =
                first.candidate.make(std::move(cells), setup_for(first, setup.generation));
            current_ = first.stepper.get();
        } else {
            park(std::move(cells), setup.generation, first.candidate.engine);
        }
    }

    Engine engine() const override { return current_->engine(); }
    Integer generation() const override { return current_->generation(); }
    Cells cells() override {
        return charged([&] { return current_->cells(); });
    }
    Integer population() override {
        return charged([&] { return current_->population(); });
    }
    std::optional<Rect> bounds() override {
        return charged([&] { return current_->bounds(); });
    }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        charged([&] {
            current_->draw(viewport, pixels);
            return 0;
        });
    }

    void advance_to(const Integer& target, const Poll& poll) override {
        for (Entry& entry : entries_) {
            entry.failed_at.reset();
        }
        std::optional<Integer> short_of_memory_at;
        bool cancelled = false;
        while (!cancelled && generation() < target) {
            try {
                if (!turn_ || outcome_.seconds >= turn_->seconds) {
                    begin_turn(target);
                }
                cancelled = !play(target, poll);
            } catch (const MemoryError&) {
                if (!recover(true)) {
                    refuse_for_memory();
                }
                short_of_memory_at = generation();
            } catch (const Error&) {
                if (recover(false)) {
                    continue;
                }
                // The engine that could have gone on ran out of memory, so that is the cause.
                if (short_of_memory_at == generation()) {
                    refuse_for_memory();
                }
                throw;
            }
        }
    }

private:
    struct Entry {
        Candidate candidate;
        std::unique_ptr<Stepper> stepper{};
        std::optional<Integer> failed_at{};
    };

    [[noreturn]] void refuse_for_memory() const {
        refuse_over_limit("going past generation " + abbreviated(generation()), std::nullopt,
                          setup_.memory, "free some memory");
    }

    static std::vector<Temperament> temperaments_of(const std::vector<Candidate>& candidates) {
        std::vector<Temperament> temperaments(candidates.size());
        std::ranges::transform(candidates, temperaments.begin(), &Candidate::temperament);
        return temperaments;
    }

    /// Queries count against an engine: for a caller that asks after each step, they are the job.
    template <class Query>
    std::invoke_result_t<Query> charged(const Query& query) {
        const double start = clock_();
        auto answer = query();
        outcome_.seconds += clock_() - start;
        return answer;
    }

    Setup setup_for(const Entry& entry, const Integer& generation) const {
        Setup setup = setup_;
        setup.generation = generation;
        if (!cramped_) {
            const double share = entry.candidate.memory_share * static_cast<double>(setup.memory);
            setup.memory = std::max<std::uint64_t>(static_cast<std::uint64_t>(share), 1);
        }
        return setup;
    }

    void park(Cells cells, const Integer& generation, Engine engine) {
        parked_ = std::make_unique<ParkedCells>(std::move(cells), generation, engine);
        current_ = parked_.get();
    }

    /// The engine that has the cells; for parked cells, the leader.
    std::size_t holder() const {
        const auto found = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.stepper.get() == current_; });
        return found == entries_.end() ? schedule_.leader()
                                       : static_cast<std::size_t>(found - entries_.begin());
    }

    void begin_turn(const Integer& target) {
        if (turn_) {
            schedule_.record(*turn_, outcome_);
        }
        outcome_ = {};
        turn_ = schedule_.next(holder(), (target - generation()).to_double(), [&] {
            return guess_handover_seconds(current_->population(), current_->bounds());
        });
        Entry& entry = entries_[turn_->engine];
        if (entry.stepper.get() == current_) {
            return;
        }
        if (entry.stepper &&
            schedule_.should_catch_up(turn_->engine,
                                      (generation() - entry.stepper->generation()).to_double())) {
            return;
        }
        const double start = clock_();
        hand_over(entry);
        schedule_.note_fresh_start(turn_->engine);
        outcome_.handover_seconds = clock_() - start;
        // An engine's first moments, with cold caches and untouched memory, would understate it.
        turn_->seconds = std::max(turn_->seconds, outcome_.handover_seconds);
    }

    void drop_all_but_current() {
        for (Entry& entry : entries_) {
            if (entry.stepper.get() != current_) {
                entry.stepper.reset();
            }
        }
    }

    void park_current() {
        park(current_->cells(), generation(), engine());
        drop_all_but_current();
    }

    void hand_over(Entry& entry) {
        drop_all_but_current();
        if (cramped_) {
            park_current();
        }
        entry.stepper = entry.candidate.make(current_->cells(), setup_for(entry, generation()));
        follow(*entry.stepper);
    }

    void follow(Stepper& stepper) {
        if (stepper.generation() >= generation()) {
            current_ = &stepper;
            parked_.reset();
        }
    }

    /// Runs the engine whose turn it is, to the target or the turn's end. False if cancelled.
    bool play(const Integer& target, const Poll& poll) {
        Stepper& stepper = *entries_[turn_->engine].stepper;
        const Integer furthest = generation();
        const Integer from = stepper.generation();
        const double start = clock_();
        const double deadline = start + turn_->seconds - outcome_.seconds;
        bool cancelled = false;
        stepper.advance_to(target, [&](const Integer& reached) {
            cancelled = cancelled || !poll(std::max(reached, furthest));
            return !cancelled && clock_() < deadline;
        });
        follow(stepper);
        outcome_.seconds += clock_() - start;
        outcome_.generations += (stepper.generation() - from).to_double();
        return !cancelled;
    }

    /// Deals with the failure of the engine whose turn it was. False if none is left to try.
    bool recover(bool for_memory) {
        const Turn turn = std::exchange(turn_, std::nullopt).value_or(Turn{schedule_.leader()});
        Entry& entry = entries_[turn.engine];
        if (entry.stepper) {
            follow(*entry.stepper);
        }
        if (turn.is_trial) {
            schedule_.record(turn, outcome_);
            schedule_.depose(turn.engine, schedule_.leader());
        } else if (for_memory && !cramped_) {
            cramped_ = true;
            park_current();
        } else {
            entry.failed_at = generation();
            const auto untried = std::ranges::find_if(
                entries_, [&](const Entry& other) { return other.failed_at != entry.failed_at; });
            if (untried == entries_.end()) {
                return false;
            }
            schedule_.depose(turn.engine, static_cast<std::size_t>(untried - entries_.begin()));
        }
        if (entry.stepper.get() != current_) {
            entry.stepper.reset();
        }
        return true;
    }

    Setup setup_;
    Clock clock_;
    Schedule schedule_;
    std::vector<Entry> entries_;
    std::unique_ptr<Stepper> parked_;
    /// The one furthest on.
    Stepper* current_ = nullptr;
    bool cramped_ = false;
    /// A turn may span many calls.
    std::optional<Turn> turn_;
    Outcome outcome_;
};

} // namespace

double guess_handover_seconds(const Integer& population, const std::optional<Rect>& bounds) {
    // Scattered cells cost by the cell, and crowded ones by the area.
    constexpr double seconds_per_live_cell = 200e-9;
    constexpr double seconds_per_cell_of_area = 1e-9;
    const double area = bounds ? bounds->width.to_double() * bounds->height.to_double() : 0;
    return std::min(population.to_double() * seconds_per_live_cell,
                    area * seconds_per_cell_of_area);
}

std::unique_ptr<Stepper> make_chooser(Cells cells, const Setup& setup,
                                      std::vector<Candidate> candidates, Clock clock) {
    return std::make_unique<Chooser>(std::move(cells), setup, std::move(candidates),
                                     std::move(clock));
}

} // namespace vivace::detail
