#include <vivace/envelope.hpp>

#include <bit>

#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "engine/engines.hpp"
#include "engine/recurrence/milestone.hpp"
#include "engine/sparse/sparse.hpp"

namespace vivace {
namespace detail {
namespace {

/// Gives any engine a trail, by uniting its cells after each generation.
class UnitingStepper final : public TrailStepper {
public:
    UnitingStepper(Engine engine, const Cells& cells, Setup setup)
        : memory_(setup.memory), trail_(cells.occupied()) {
        setup.memory /= 2;
        inner_ = make_stepper(engine, cells, setup);
    }

    Engine engine() const override { return inner_->engine(); }
    Integer generation() const override { return inner_->generation(); }
    Cells cells() override { return inner_->cells(); }
    Cells trail() override { return trail_; }

    void advance_to(const Integer& target, Work& work) override {
        while (generation() < target) {
            work.report(generation());
            inner_->advance_to(generation() + 1, work);
            // The old trail, the new one and a generation exist at once.
            check_memory("this envelope", 6 * static_cast<double>(trail_.bytes()), memory_);
            trail_ = trail_ | inner_->cells().occupied();
        }
    }

private:
    std::uint64_t memory_;
    Cells trail_;
    std::unique_ptr<Stepper> inner_;
};

/// Tiles suit all but a board that is busy all over, and a quadtree too large to expand.
std::unique_ptr<TrailStepper> make_trail_stepper(Engine engine, const Cells& cells,
                                                 const Setup& setup) {
    const double population = cells.population().to_double();
    const double area =
        static_cast<double>(setup.grid.width()) * static_cast<double>(setup.grid.height());
    const bool is_busy_board = setup.grid.is_board() && area < 100 * population;
    const bool is_huge_tree =
        cells.is_tree() && population > 100 * static_cast<double>(cells.bytes());
    const bool suits_tiles = !is_busy_board && !is_huge_tree;
    if ((engine == Engine::sparse || (engine == Engine::automatic && suits_tiles)) &&
        !setup.random.is_random() && why_not(Engine::sparse, setup.rule, setup.grid).empty() &&
        can_hold(Engine::sparse, cells.bounds())) {
        return make_sparse_trail_stepper(cells, setup);
    }
    return std::make_unique<UnitingStepper>(engine, cells, setup);
}

/// Advances to `target`, or until the cells have come back, after which only chance can lengthen
/// the trail.
void lay_trail(Stepper& stepper, const Pattern& start, const Integer& target, bool is_random,
               Work& work) {
    // Even, for B0 rules, and a multiple of most periods.
    constexpr int interval = 120;
    // Brent's method: each sample is compared with the last one whose number is a power of two.
    std::optional<Milestone> earlier;
    for (std::uint64_t number = 1; stepper.generation() < target; ++number) {
        const Integer goal = std::min(target, stepper.generation() + interval);
        stepper.advance_to(goal, work);
        work.report(goal);
        if (goal == target || (earlier && earlier->shift_in(stepper, stepper.population()))) {
            return;
        }
        if (std::has_single_bit(number) && !is_random) {
            earlier.emplace(PatternAccess::with_cells(start, stepper.cells()), false);
        }
    }
}

} // namespace
} // namespace detail

Pattern envelope(const Pattern& pattern, const Integer& generations, const UniverseOptions& options,
                 const ProgressCallback& progress) {
    using namespace detail;
    check_generations(generations);
    const auto stepper = make_trail_stepper(options.engine, PatternAccess::cells(pattern),
                                            setup_for(pattern, options));
    const Integer& start = pattern.generation();
    Work work(progress, {.first = start, .total = generations});
    lay_trail(*stepper, pattern, start + generations, options.random.is_random(), work);
    Pattern result = pattern;
    PatternAccess::set_cells(result, stepper->trail());
    return result;
}

} // namespace vivace
