#include "engine/auto/leaper.hpp"

#include <algorithm>
#include <bit>

#include "engine/auto/torus.hpp"
#include "engine/engines.hpp"

namespace vivace::detail {
namespace {

/// HashLife takes a power of two in one step.
std::int64_t leap_within(std::int64_t room) {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(room)));
}

class Leaper final : public Stepper {
public:
    Leaper(Cells cells, const Setup& setup) : setup_(setup), valid_until_(setup.generation) {
        // The next leap's engine is made before the last one's is dropped.
        setup_.memory = std::max<std::uint64_t>(setup.memory / 2, 1);
        start(Way::plane, std::move(cells), setup.generation);
    }

    Engine engine() const override { return inner_->engine(); }
    Integer generation() const override { return inner_->generation(); }

    Cells cells() override {
        return way_ == Way::copies ? cropped_to_grid(inner_->cells(), setup_.grid)
                                   : inner_->cells();
    }
    Integer population() override {
        return way_ == Way::copies ? cells().population() : inner_->population();
    }
    std::optional<Rect> bounds() override {
        return way_ == Way::copies ? cells().bounds() : inner_->bounds();
    }

    void advance_to(const Integer& target, Work& work) override {
        while (generation() < target) {
            if (generation() >= valid_until_) {
                plan_leap(target);
            }
            const Integer goal = std::min(target, valid_until_);
            inner_->advance_to(goal, work);
            work.report(goal);
        }
    }

private:
    enum class Way : std::uint8_t { plane, copies, grid };

    static constexpr std::int64_t shortest_leap = 64;

    void plan_leap(const Integer& target) {
        const Integer now = generation();
        const Grid& grid = setup_.grid;
        const std::optional<Rect> box = bounds();
        const std::int64_t side = shortest_side(grid);
        const std::int64_t room = box ? distance_to_edge(*box, grid) : side;
        const bool wraps = grid.topology() == Grid::Topology::torus;
        if (!box) {
            go_on(Way::plane, target - now);
        } else if (wraps && !grid.is_board()) {
            unroll_tube(std::min(leap_ * leap_, target - now));
        } else if (wraps && room <= side / 4) {
            start(Way::copies, with_torus_copies(cells(), grid, leap_within(side)), now);
            go_on(Way::copies, leap_within(side));
        } else if (room >= shortest_leap) {
            go_on(Way::plane, leap_within(room));
        } else {
            // Whatever stays near the edge is looked at less and less often.
            const Integer longer = std::min<Integer>(2 * leap_, side * shortest_leap);
            go_on(Way::grid, way_ == Way::grid ? longer : shortest_leap);
        }
    }

    /// Copies the tube to `margin` either side, or as far as the memory allows. A quadtree cuts the
    /// copies in only so many ways, so doubling their number soon costs next to nothing.
    void unroll_tube(const Integer& margin) {
        constexpr std::uint64_t quickly_built = 16 << 20U;
        const std::uint64_t memory = std::min(setup_.memory / 8, quickly_built);
        const Grid& grid = setup_.grid;
        const std::int64_t girth = shortest_side(grid);
        Cells copies = cells();
        Integer laps = 1;
        const auto reach = [&] { return ((laps / 2) - 1) * girth; };
        while (reach() < girth || (reach() < margin && copies.bytes() < memory)) {
            const Cells more = copies.translated(laps * grid.width(), laps * grid.height());
            copies = Cells(combine(SetOperation::either, copies.tree(), more.tree()));
            laps *= 2;
        }
        start(Way::copies, copies.translated(-laps / 2 * grid.width(), -laps / 2 * grid.height()),
              generation());
        go_on(Way::copies, reach());
    }

    void go_on(Way way, const Integer& leap) {
        if (way != way_) {
            start(way, cells(), generation());
        }
        leap_ = leap;
        valid_until_ = generation() + leap;
    }

    void start(Way way, Cells cells, const Integer& generation) {
        Setup setup = setup_;
        setup.generation = generation;
        setup.grid = way == Way::grid ? setup_.grid : Grid();
        inner_ =
            make_stepper(way == Way::grid ? Engine::sparse : Engine::hash, std::move(cells), setup);
        way_ = way;
    }

    Setup setup_;
    std::unique_ptr<Stepper> inner_;
    Way way_ = Way::plane;
    Integer leap_;
    /// How far `inner_` may go as it is.
    Integer valid_until_;
};

} // namespace

std::int64_t shortest_side(const Grid& grid) {
    return grid.is_board() ? std::min(grid.width(), grid.height())
                           : std::max(grid.width(), grid.height());
}

std::int64_t distance_to_edge(const Rect& bounds, const Grid& grid) {
    Integer distance = shortest_side(grid);
    if (grid.has_width()) {
        distance = std::min({distance, bounds.x, grid.width() - bounds.x - bounds.width});
    }
    if (grid.has_height()) {
        distance = std::min({distance, bounds.y, grid.height() - bounds.y - bounds.height});
    }
    return distance.to_int64();
}

std::unique_ptr<Stepper> make_leaper(Cells cells, const Setup& setup) {
    return std::make_unique<Leaper>(std::move(cells), setup);
}

} // namespace vivace::detail
