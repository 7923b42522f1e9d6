#include "engine/reference/reference.hpp"

#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "engine/reference/many_states.hpp"
#include "engine/reference/two_bit.hpp"
#include "pattern/areas.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

class ReferenceStepper final : public Stepper {
public:
    ReferenceStepper(Cells cells, const Setup& setup)
        : setup_(setup), cells_(std::move(cells)), generation_(setup.generation) {}

    Engine engine() const override { return Engine::reference; }
    Integer generation() const override { return generation_; }
    Cells cells() override { return cells_; }

    void advance_to(const Integer& target, Work& work) override {
        while (generation_ < target) {
            const std::optional<Rect> live = cells_.bounds();
            if (!live && traits_of(setup_.rule).keeps_space_empty) {
                generation_ = target;
                return;
            }
            step(area_around(live.value_or(Rect{})));
            generation_ += 1;
            work.report(generation_);
        }
    }

private:
    Rect area_around(const Rect& live) const {
        const int reach = setup_.rule.range();
        return spanning(setup_.grid, {live.x - reach, live.y - reach, live.width + (2 * reach),
                                      live.height + (2 * reach)});
    }

    void check_memory(const Rect& area) const {
        // The byte board and a bitmap before and after; or with more states, twice as many of each.
        const double bytes_per_cell = TwoStateRule::takes(setup_.rule) ? 1.25 : 5;
        constexpr double bytes_per_row = 64;
        const double bytes =
            ((area.width.to_double() * bytes_per_cell) + bytes_per_row) * area.height.to_double();
        detail::check_memory("this pattern on the reference engine", bytes, setup_.memory,
                             "set the `engine` option to auto");
    }

    void step(const Rect& area) {
        check_memory(area);
        const std::int64_t width = area.width.to_int64();
        const std::int64_t height = area.height.to_int64();
        const StateRows before(cells_, area);
        ByteBoard board(height, std::vector<std::uint8_t>(width));
        for (std::int64_t y = 0; y < height; ++y) {
            before.get_row(y, board[y]);
        }
        if (const auto& rule = RuleAccess::definition(setup_.rule)) {
            board = next_states(board, rule->form, setup_.grid, generation_.bit(0),
                                (area.x + area.y).bit(0));
        } else {
            step_two_bit(board, TwoStateRule(setup_.rule).transition(generation_.bit(0)),
                         setup_.grid);
        }
        StateBitmaps after(width, height, setup_.rule.states());
        for (std::int64_t y = 0; y < height; ++y) {
            after.set_row(y, board[y]);
        }
        cells_ = std::move(after).build(area.x, area.y);
    }

    Setup setup_;
    Cells cells_;
    Integer generation_;
};

} // namespace

std::unique_ptr<Stepper> make_reference_stepper(Cells cells, const Setup& setup) {
    return std::make_unique<ReferenceStepper>(std::move(cells), setup);
}

} // namespace vivace::detail
