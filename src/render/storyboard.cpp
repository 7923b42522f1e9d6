#include "render/storyboard.hpp"

#include <vector>

#include "core/rule/two_state.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t frames_without_loop = 100;
constexpr std::int64_t longest_loop = 2000;
/// A pattern with more live cells than this is not rehearsed past `frames_without_loop`.
constexpr std::int64_t most_cells_for_long_search = 100'000;

/// Tells when a universe is back at the pattern that it started from.
class FirstFrame {
public:
    explicit FirstFrame(const Pattern& pattern)
        : pattern_(pattern), population_(pattern.population()), bounds_(pattern.bounds()) {}

    /// The loop of `frames` frames that ends here, if any, with its area yet to be chosen.
    std::optional<Storyboard> loop_closed_by(const Universe& universe, std::int64_t frames) const {
        // Under a B0 rule, odd and even generations may follow different laws.
        const bool out_of_phase =
            alternates(pattern_.rule()) && (universe.generation() - pattern_.generation()).bit(0);
        if (out_of_phase || universe.population() != population_) {
            return std::nullopt;
        }
        Storyboard loop{.frames = frames};
        if (!bounds_) {
            return loop;
        }
        const Rect now = *universe.bounds();
        loop.dx = pattern_.grid().has_width() ? 0 : now.x - bounds_->x;
        loop.dy = pattern_.grid().has_height() ? 0 : now.y - bounds_->y;
        const Rect expected{bounds_->x + loop.dx, bounds_->y + loop.dy, bounds_->width,
                            bounds_->height};
        if (now != expected || universe.snapshot() != pattern_.translated(loop.dx, loop.dy)) {
            return std::nullopt;
        }
        return loop;
    }

private:
    const Pattern& pattern_;
    Integer population_;
    std::optional<Rect> bounds_;
};

/// The scene that holds the live cells of every frame, as the travelling camera sees them.
Rect scene_of_frames(const Grid& grid, const Storyboard& plan,
                     const std::vector<std::optional<Rect>>& bounds) {
    std::optional<Rect> all;
    for (std::int64_t index = 0; index < plan.frames; ++index) {
        std::optional<Rect> live = bounds[index];
        if (live) {
            live->x -= plan.dx * index / plan.frames;
            live->y -= plan.dy * index / plan.frames;
        }
        all = enclosing(all, live);
    }
    return scene_of(grid, all);
}

std::optional<Storyboard> search_for_loop(const Pattern& pattern, const RenderOptions& options,
                                          const ProgressCallback& progress) {
    const FirstFrame first(pattern);
    Universe universe(pattern, options.universe);
    std::vector<std::optional<Rect>> bounds;
    Storyboard plan{.frames = frames_without_loop};
    for (std::int64_t index = 0; index < longest_loop; ++index) {
        if (index >= frames_without_loop && universe.population() > most_cells_for_long_search) {
            break;
        }
        bounds.push_back(universe.bounds());
        if (!advance_frame(universe, options.every, index, longest_loop, progress)) {
            return std::nullopt;
        }
        if (const auto loop = first.loop_closed_by(universe, index + 1)) {
            plan = *loop;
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

std::optional<Storyboard> rehearse(const Pattern& pattern, const RenderOptions& options,
                                   const ProgressCallback& progress) {
    if (options.frames == 0 && !options.trail) {
        return search_for_loop(pattern, options, progress);
    }
    const std::int64_t frames = options.frames != 0 ? options.frames : frames_without_loop;
    std::optional<Rect> all = options.trail ? options.trail->bounds() : std::nullopt;
    if (!options.area && !pattern.grid().is_board()) {
        Universe universe(pattern, options.universe);
        all = enclosing(all, universe.bounds());
        for (std::int64_t index = 0; index + 1 < frames; ++index) {
            if (!advance_frame(universe, options.every, index, frames, progress)) {
                return std::nullopt;
            }
            all = enclosing(all, universe.bounds());
        }
    }
    return Storyboard{frames, options.area.value_or(scene_of(pattern.grid(), all))};
}

bool advance_frame(Universe& universe, const Integer& generations, std::int64_t index,
                   std::int64_t frames, const ProgressCallback& progress) {
    const auto go_on = [&](const Progress&) { return !progress || progress({index, frames}); };
    return go_on({}) && universe.advance(generations, go_on);
}

} // namespace vivace::detail
