#include "engine/reference/reference.hpp"

#include "core/system/memory.hpp"
#include "engine/reference/two_bit.hpp"

namespace vivace::detail {
namespace {

class ReferenceStepper final : public Stepper {
public:
    ReferenceStepper(Cells cells, const Setup& setup)
        : setup_(setup), cells_(std::move(cells)), generation_(setup.generation) {}

    Engine engine() const override { return Engine::reference; }
    Integer generation() const override { return generation_; }
    Cells cells() override { return cells_; }

    void advance_to(const Integer& target, const Poll& poll) override {
        while (generation_ < target) {
            const std::optional<Rect> live = cells_.bounds();
            if (!live) {
                generation_ = target;
                return;
            }
            step(area_around(*live));
            generation_ += 1;
            if (!poll(generation_)) {
                return;
            }
        }
    }

private:
    Rect area_around(const Rect& live) const {
        const Grid& grid = setup_.grid;
        return {grid.has_width() ? 0 : live.x - 1, grid.has_height() ? 0 : live.y - 1,
                grid.has_width() ? grid.width() : live.width + 2,
                grid.has_height() ? grid.height() : live.height + 2};
    }

    void check_memory(const Rect& area) const {
        constexpr double bytes_per_cell = 1.25; // The byte board, and a bitmap before and after.
        constexpr double bytes_per_row = 64;
        const double bytes =
            ((area.width.to_double() * bytes_per_cell) + bytes_per_row) * area.height.to_double();
        detail::check_memory("this pattern on the reference engine", bytes, setup_.memory,
                             "use the auto engine");
    }

    void step(const Rect& area) {
        check_memory(area);
        const std::int64_t width = area.width.to_int64();
        const std::int64_t height = area.height.to_int64();
        const std::shared_ptr<const Bitmap> before = cells_.share_bitmap(area);
        ByteBoard board(height, std::vector<std::uint8_t>(width));
        for (std::int64_t y = 0; y < height; ++y) {
            for (std::int64_t x = 0; x < width; ++x) {
                board[y][x] = before->get(x, y) ? 1 : 0;
            }
        }
        step_two_bit(board, TwoStateRule(setup_.rule).transition(generation_.bit(0)), setup_.grid);
        Bitmap after(width, height);
        for (std::int64_t y = 0; y < height; ++y) {
            for (std::int64_t x = 0; x < width; ++x) {
                after.set(x, y, board[y][x] != 0);
            }
        }
        cells_ = Cells(std::move(after), area.x, area.y);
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
