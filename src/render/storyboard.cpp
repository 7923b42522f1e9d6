#include "render/storyboard.hpp"

#include <utility>
#include <vector>

#include "core/work.hpp"
#include "engine/recurrence/milestone.hpp"
#include "pattern/areas.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t frames_without_loop = 100;
constexpr std::int64_t longest_loop = 2000;
/// A pattern with more live cells than this is not rehearsed past `frames_without_loop`.
constexpr std::int64_t most_cells_for_long_search = 100'000;

/// The scene that holds the live cells of every frame, as the travelling camera sees them.
Rect scene_of_frames(const Grid& grid, const Storyboard& plan,
                     const std::vector<std::optional<Rect>>& bounds) {
    std::optional<Rect> all;
    for (std::int64_t index = 0; index < plan.frames; ++index) {
        all = enclosing(all, moved_by(bounds[index], -(plan.dx * index / plan.frames),
                                      -(plan.dy * index / plan.frames)));
    }
    return scene_of(grid, all);
}

/// Whether the cells stay as they are from one frame to the next. They are dear to get from an
/// engine, so they are kept only once the population has stood still.
class FreezeFinder {
public:
    /// Give it every frame in turn. True at the second or the third of a frozen board.
    bool has_frozen(Universe& universe) {
        const Integer population = universe.population();
        if (last_ && last_->shift_in(universe, population)) {
            return true;
        }
        last_.reset();
        if (std::exchange(population_, population) == population) {
            last_.emplace(universe.snapshot(), /*may_move=*/false);
        }
        return false;
    }

    /// Whether `pattern` has the frozen cells after so many `generations`.
    bool is_frozen_after(const Pattern& pattern, const Integer& generations,
                         const UniverseOptions& options) const {
        Universe again(pattern, options);
        again.advance(generations);
        return last_->shift_in(again, again.population()).has_value();
    }

private:
    Integer population_ = -1;
    std::optional<Milestone> last_;
};

Storyboard search_for_ending(const Pattern& pattern, const RenderOptions& options) {
    Work work(options.progress, {.total = longest_loop});
    const Milestone first(pattern);
    FreezeFinder freezing;
    std::optional<Universe> universe(std::in_place, pattern, options.universe);
    std::vector<std::optional<Rect>> bounds;
    Storyboard plan{.frames = frames_without_loop};
    for (std::int64_t index = 0; index < longest_loop; ++index) {
        if (index >= frames_without_loop && universe->population() > most_cells_for_long_search) {
            break;
        }
        if (freezing.has_frozen(*universe)) {
            universe.reset(); // Its memory is for the next.
            const bool was_frozen =
                freezing.is_frozen_after(pattern, options.every * (index - 2), options.universe);
            plan.frames = was_frozen ? index - 1 : index;
            break;
        }
        bounds.push_back(
            enclosing(universe->bounds(), options.trail ? options.trail->bounds() : std::nullopt));
        work.report(index);
        universe->advance(options.every);
        // A trail does not come back with the cells.
        if (const auto shift =
                options.trail ? std::nullopt : first.shift_in(*universe, universe->population())) {
            plan = {.frames = index + 1, .dx = shift->x, .dy = shift->y};
            break;
        }
    }
    plan.area = options.area.value_or(scene_of_frames(pattern.grid(), plan, bounds));
    return plan;
}

} // namespace

Shot Storyboard::shot(const Shot& first, std::int64_t index) const {
    Shot moved = first;
    moved.x += first.zoom.pixel_of(dx * index) / frames;
    moved.y += first.zoom.pixel_of(dy * index) / frames;
    return moved;
}

Storyboard rehearse(const Pattern& pattern, const RenderOptions& options) {
    // Under chance, cells that have come back or stood still need not do so again.
    if (options.frames == 0 && !options.universe.random.is_random()) {
        return search_for_ending(pattern, options);
    }
    const std::int64_t frames = options.frames != 0 ? options.frames : frames_without_loop;
    std::optional<Rect> all = options.trail ? options.trail->bounds() : std::nullopt;
    if (!options.area && !pattern.grid().is_board()) {
        Work work(options.progress, {.total = frames});
        Universe universe(pattern, options.universe);
        all = enclosing(all, universe.bounds());
        for (std::int64_t index = 0; index + 1 < frames; ++index) {
            work.report(index);
            universe.advance(options.every);
            all = enclosing(all, universe.bounds());
        }
    }
    return Storyboard{frames, options.area.value_or(scene_of(pattern.grid(), all))};
}

} // namespace vivace::detail
