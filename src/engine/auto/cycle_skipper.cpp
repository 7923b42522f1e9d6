#include "engine/auto/cycle_skipper.hpp"

#include <algorithm>

#include "engine/auto/schedule.hpp"
#include "engine/auto/torus.hpp"
#include "engine/engines.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "engine/recurrence/milestone.hpp"

namespace vivace::detail {
namespace {

class CycleSkipper final : public Stepper {
public:
    CycleSkipper(StepperFactory make, Cells cells, const Setup& setup, const Integer& time_scale)
        : make_(std::move(make)), setup_(setup), interval_(time_scale * usual_periods),
          next_sample_(setup.generation + interval_) {
        // Getting the cells out will take about as long as putting them in.
        const double start = steady_seconds();
        inner_ = make_(std::move(cells), setup);
        sample_seconds_ = steady_seconds() - start + 1e-6;
    }

    Engine engine() const override { return inner_->engine(); }
    Integer generation() const override { return inner_->generation() + skipped_; }
    Cells cells() override { return inner_->cells(); }
    Integer population() override { return inner_->population(); }
    std::optional<Rect> bounds() override { return inner_->bounds(); }
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        inner_->draw(viewport, pixels);
    }

    void advance_to(const Integer& target, Work& work) override {
        while (!cycle_ && next_sample_ <= target) {
            const double start = steady_seconds();
            inner_->advance_to(next_sample_, work);
            running_seconds_ += steady_seconds() - start;
            sample(target - next_sample_);
            work.report(generation());
        }
        if (cycle_) {
            skip((target - generation()) / cycle_->period);
        }
        Work rest([&](const Progress& inner) { return work.goes_on(inner.done + skipped_); },
                  {.asking = Asking::at_each_report});
        inner_->advance_to(target - skipped_, rest);
    }

private:
    /// Even, so that a skip keeps the parity that B0 rules need, and a multiple of most periods.
    static constexpr int usual_periods = 120;

    struct PossibleCycle {
        Cells cells;
        Integer since;
    };
    struct Cycle {
        Integer period;
        Integer dx;
        Integer dy;
    };

    void sample(const Integer& generations_left) {
        const Integer now = next_sample_;
        if (possible_cycle_) {
            if (const auto shift =
                    shift_between(possible_cycle_->cells, inner_->cells(), setup_.grid)) {
                cycle_ = {now - possible_cycle_->since, shift->x, shift->y};
            }
            possible_cycle_.reset();
            finder_.reset();
        } else if (const auto samples = observe()) {
            const Integer period = *samples * interval_;
            if (generations_left >= 2 * period) {
                possible_cycle_ = {inner_->cells(), now};
                next_sample_ = now + period;
                return;
            }
        }
        next_sample_ = now + interval_;
    }

    /// Shows the cells to the finder, or lengthens the interval if that would take too much of the
    /// time.
    std::optional<std::uint64_t> observe() {
        if (holds_whole_board(engine())) {
            // Its own fingerprint is far cheaper, and its board small enough to be circled.
            return finder_.observe(inner_->fingerprint());
        }
        constexpr double sampling_share = 0.2;
        // Only an engine with nothing to compute gets this far, and its first samples will agree.
        constexpr std::uint64_t longest_interval_bits = 64;
        if (sample_seconds_ > sampling_share * std::exchange(running_seconds_, 0) &&
            interval_.bit_width() < longest_interval_bits) {
            interval_ *= 2;
            finder_.reset();
            return std::nullopt;
        }
        const double start = steady_seconds();
        const std::uint64_t digest = AnchoredCells(inner_->cells(), setup_.grid).cells.digest();
        // One slow sample may be the system's doing.
        sample_seconds_ = std::min(steady_seconds() - start, 2 * sample_seconds_);
        return finder_.observe(digest);
    }

    void skip(const Integer& periods) {
        if (cycle_->dx == 0 && cycle_->dy == 0) {
            skipped_ += periods * cycle_->period;
            return;
        }
        // A displaced pattern needs a new engine, which a period or two would not repay.
        if (periods > 2) {
            const Integer dx = periods * cycle_->dx;
            const Integer dy = periods * cycle_->dy;
            Cells moved = setup_.grid.topology() == Grid::Topology::torus
                              ? moved_around_torus(inner_->cells(), setup_.grid, dx, dy)
                              : inner_->cells().translated(dx, dy);
            setup_.generation = generation() + (periods * cycle_->period);
            inner_ = make_(std::move(moved), setup_);
        }
    }

    StepperFactory make_;
    Setup setup_;
    std::unique_ptr<Stepper> inner_;
    CycleFinder finder_;
    Integer interval_;
    Integer next_sample_;
    /// Since the last sample.
    double running_seconds_ = 0;
    double sample_seconds_ = 0;
    std::optional<PossibleCycle> possible_cycle_;
    std::optional<Cycle> cycle_;
    Integer skipped_;
};

} // namespace

StepperFactory skipping_cycles(StepperFactory make, const Integer& time_scale) {
    return [make = std::move(make), time_scale](Cells cells, const Setup& setup) {
        return std::make_unique<CycleSkipper>(make, std::move(cells), setup, time_scale);
    };
}

} // namespace vivace::detail
