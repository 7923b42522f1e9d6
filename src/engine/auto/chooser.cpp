#include "engine/auto/chooser.hpp"

#include <algorithm>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "engine/auto/engine_pool.hpp"

namespace vivace::detail {
namespace {

class Chooser final : public Stepper {
public:
    Chooser(Cells cells, const Setup& setup, std::vector<Candidate> candidates, Clock clock)
        : memory_(setup.memory), clock_(std::move(clock)), schedule_(traits_of(candidates)),
          failed_at_(candidates.size()), pool_(std::move(cells), setup, std::move(candidates)) {}

    Engine engine() const override { return pool_.engine(); }
    Integer generation() const override { return pool_.current().generation(); }
    Cells cells() override { return timed()->cells(); }
    Integer population() override { return sampled()->population(); }
    std::optional<Rect> bounds() override { return sampled()->bounds(); }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        timed()->draw(viewport, pixels);
    }

    void advance_to(const Integer& target, Work& work) override {
        std::ranges::fill(failed_at_, std::nullopt);
        while (generation() < target) {
            try {
                if (!turn_ || outcome_.seconds >= turn_->seconds) {
                    begin_turn(target);
                }
                play(target, work);
            } catch (const MemoryError&) {
                recover();
            } catch (...) {
                if (turn_) { // Its engine may not have got the cells, or may have got ahead.
                    pool_.follow(turn_->engine);
                    turn_.reset();
                }
                throw;
            }
            work.throw_if_stopped();
        }
    }

private:
    static std::vector<EngineTraits> traits_of(const std::vector<Candidate>& candidates) {
        std::vector<EngineTraits> traits(candidates.size());
        std::ranges::transform(candidates, traits.begin(), &Candidate::traits);
        return traits;
    }

    /// Queries count against an engine: for a caller that asks after each step, they are the job.
    struct TimedQuery {
        Chooser& chooser;
        /// How many queries it stands for.
        int weight;
        double start = weight != 0 ? chooser.clock_() : 0;

        Stepper* operator->() const { return &chooser.pool_.current(); }
        ~TimedQuery() {
            chooser.outcome_.seconds += weight != 0 ? weight * (chooser.clock_() - start) : 0;
        }
    };
    TimedQuery timed() { return {*this, 1}; }
    /// Between very short steps the clock would cost more than the queries, so few are timed.
    TimedQuery sampled() {
        constexpr int prime = 7;
        return is_hurried_ ? TimedQuery{*this, ++queries_ % prime == 0 ? prime : 0} : timed();
    }

    double handover_seconds(std::size_t engine) const {
        if (!pool_.can_take_over(engine, schedule_.leader())) {
            return std::numeric_limits<double>::infinity();
        }
        // With no quadtree to build or expand, it costs a small part of the usual.
        constexpr double repacking_share = 0.05;
        // Building a quadtree is quicker than expanding one.
        constexpr double building_share = 0.3;
        return (pool_.is_repacking(engine) ? repacking_share
                : schedule_.learns(engine) ? building_share
                                           : 1) *
               guess_handover_seconds(pool_.current().population(), pool_.current().bounds());
    }

    void begin_turn(const Integer& target) {
        if (turn_) {
            schedule_.record(*turn_, outcome_);
        }
        outcome_ = {};
        if (const std::optional<std::size_t> successor = pool_.successor()) {
            schedule_.retire(*pool_.holder(), *successor);
        }
        turn_ = schedule_.next(pool_.holder().value_or(schedule_.leader()),
                               (target - generation()).to_double(),
                               [&](std::size_t engine) { return handover_seconds(engine); });
        if (!turn_->is_trial && failed_at_[turn_->engine] == generation()) {
            // It would only fail again, and the schedule could choose it for ever.
            const std::size_t other = untried_engine();
            schedule_.depose(std::exchange(turn_->engine, other), other);
        }
        if (needs_the_cells(turn_->engine)) {
            const double start = clock_();
            pool_.hand_over(turn_->engine, schedule_.leader());
            schedule_.note_fresh_start(turn_->engine);
            outcome_.handover_seconds = clock_() - start;
            turn_->seconds = std::max(turn_->seconds, outcome_.handover_seconds);
        }
        is_starting_ = schedule_.is_starting(turn_->engine);
    }

    bool needs_the_cells(std::size_t engine) const {
        const Stepper* const waiting = pool_.find(engine);
        return waiting == nullptr ||
               (waiting != &pool_.current() &&
                !schedule_.should_catch_up(engine,
                                           (generation() - waiting->generation()).to_double()));
    }

    /// Runs the engine whose turn it is, until the target, the turn's end or a stop.
    void play(const Integer& target, Work& work) {
        Stepper& stepper = *pool_.find(turn_->engine);
        const Integer furthest = generation();
        const Integer from = stepper.generation();
        const double start = clock_();
        const auto goes_on = [&](const Progress& reached) {
            const double seconds = outcome_.seconds + clock_() - start;
            note_progress(seconds, outcome_.generations + (reached.done - from).to_double());
            return work.goes_on(std::max(reached.done, furthest)) && seconds < turn_->seconds;
        };
        try {
            Work turn(std::cref(goes_on), {.asking = Asking::at_each_report});
            stepper.advance_to(target, turn);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the turn counts all the same
        }
        pool_.follow(turn_->engine);
        constexpr double very_short_step = 2e-6;
        const double taken = clock_() - start;
        is_hurried_ = taken < very_short_step;
        outcome_.seconds += taken;
        outcome_.generations += (stepper.generation() - from).to_double();
    }

    /// Finds the first part of the outcome, given the turn's totals so far.
    void note_progress(double seconds, double generations) {
        if (!is_starting_ || generations <= outcome_.first_generations) {
            return;
        }
        if (!schedule_.learns(turn_->engine)) {
            is_starting_ = false;
            turn_->seconds += seconds;
        } else if (seconds > turn_->seconds / 2) {
            return;
        }
        outcome_.first_seconds = seconds;
        outcome_.first_generations = generations;
    }

    /// The engine whose turn it was has run out of memory.
    void recover() {
        const Turn turn = std::exchange(turn_, std::nullopt).value_or(Turn{schedule_.leader()});
        pool_.follow(turn.engine);
        if (turn.is_trial) {
            schedule_.record(turn, outcome_);
            schedule_.depose(turn.engine, schedule_.leader());
        } else if (!pool_.stop_sharing()) {
            failed_at_[turn.engine] = generation();
            schedule_.depose(turn.engine, untried_engine());
        }
        pool_.drop_unless_current(turn.engine);
    }

    std::size_t untried_engine() const {
        for (std::size_t engine = 0; engine < failed_at_.size(); ++engine) {
            if (failed_at_[engine] != generation() &&
                pool_.can_take_over(engine, schedule_.leader())) {
                return engine;
            }
        }
        refuse_over_limit("going past generation " + abbreviated(generation()), std::nullopt,
                          memory_, "free some memory");
    }

    std::uint64_t memory_;
    Clock clock_;
    Schedule schedule_;
    std::vector<std::optional<Integer>> failed_at_;
    EnginePool pool_;
    /// A turn may span many calls.
    std::optional<Turn> turn_;
    Outcome outcome_;
    /// Whether the turn may still be in its first part.
    bool is_starting_ = false;
    bool is_hurried_ = false;
    unsigned queries_ = 0;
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
