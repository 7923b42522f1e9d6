#include "engine/sparse/sparse.hpp"

#include <algorithm>

#include "engine/sparse/field.hpp"
#include "engine/sparse/stride_picker.hpp"
#include "pattern/areas.hpp"

namespace vivace::detail {
namespace sparse {
namespace {

/// About a millisecond of Life.
constexpr std::size_t tiles_between_polls = 32768;

/// The rectangle that the field's coordinates count from.
Rect frame_around(const Cells& cells, const Grid& grid) {
    Rect frame = cells.bounds().value_or(Rect{});
    if (grid.has_width()) {
        frame.width += std::exchange(frame.x, 0);
    }
    if (grid.has_height()) {
        frame.height += std::exchange(frame.y, 0);
    }
    return frame;
}

class SparseStepper final : public TrailStepper {
public:
    SparseStepper(const Cells& cells, const Setup& setup, bool keeps_trail)
        : generation_(setup.generation), keeps_trail_(keeps_trail),
          frame_(frame_around(cells, setup.grid)), field_(cells, frame_, setup, keeps_trail) {}

    Engine engine() const override { return Engine::sparse; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override {
        Integer left = target - generation_;
        if (left <= 0) {
            return;
        }
        const int usual_stride =
            keeps_trail_ ? 1
                         : strides_.pick(left, field_.usually_awake() + tiles_per_pass_overhead,
                                         field_.tiles() + tiles_per_pass_overhead);
        for (std::size_t effort = 0; left > 0; left = target - generation_) {
            const int stride =
                left < usual_stride ? static_cast<int>(left.to_int64()) : usual_stride;
            const Field::Pass pass = field_.advance(stride, generation_.bit(0));
            generation_ += pass.generations;
            if (pass.tiles_computed == 0) {
                const Integer passes = (target - generation_) / pass.generations;
                field_.skip(passes);
                generation_ += passes * pass.generations;
            }
            effort += pass.tiles_computed + tiles_per_pass_overhead;
            if (effort >= tiles_between_polls) {
                effort = 0;
                work.report(generation_);
            }
        }
    }

    Cells cells() override { return field_.cells().translated(frame_.x, frame_.y); }
    Cells trail() override { return field_.trail().translated(frame_.x, frame_.y); }
    Integer population() override { return field_.population(); }

    std::optional<Rect> bounds() override { return moved_by(field_.bounds(), frame_.x, frame_.y); }

    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        const Rect area = cells_under(viewport);
        if (!field_.draw(area.x - frame_.x, area.y - frame_.y, viewport, pixels)) {
            cells().draw(viewport, pixels);
        }
    }

private:
    Integer generation_;
    bool keeps_trail_;
    Rect frame_;
    Field field_;
    StridePicker strides_;
};

} // namespace
} // namespace sparse

std::unique_ptr<Stepper> make_sparse_stepper(const Cells& cells, const Setup& setup) {
    return std::make_unique<sparse::SparseStepper>(cells, setup, false);
}

std::unique_ptr<TrailStepper> make_sparse_trail_stepper(const Cells& cells, const Setup& setup) {
    return std::make_unique<sparse::SparseStepper>(cells, setup, true);
}

} // namespace vivace::detail
