#include "engine/sparse/sparse.hpp"

#include <algorithm>
#include <limits>

#include "engine/sparse/field.hpp"

namespace vivace::detail {
namespace sparse {
namespace {

/// About a millisecond of Life, counting a pass as a few tiles more than it computes.
constexpr std::size_t tiles_between_polls = 32768;
constexpr std::size_t tiles_per_pass_overhead = 16;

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

/// A short run takes a stride that divides it, so that a series of such runs never changes stride.
int stride_for(const Integer& generations) {
    constexpr int short_run = 32;
    int stride = full_stride;
    while (generations <= short_run && generations.to_int64() % stride != 0) {
        --stride;
    }
    return stride;
}

class SparseStepper final : public Stepper {
public:
    SparseStepper(const Cells& cells, const Setup& setup)
        : generation_(setup.generation), frame_(frame_around(cells, setup.grid)),
          field_(cells, frame_, setup) {}

    Engine engine() const override { return Engine::sparse; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, const Poll& poll) override {
        const int usual_stride = stride_for(target - generation_);
        std::size_t work = 0;
        while (generation_ < target) {
            const Integer left = target - generation_;
            const int stride =
                left < usual_stride ? static_cast<int>(left.to_int64()) : usual_stride;
            const Field::Pass pass = field_.advance(stride, generation_.bit(0));
            generation_ += pass.generations;
            if (pass.tiles_computed == 0) {
                skip_idle_passes((target - generation_) / pass.generations, pass.generations);
            }
            work += pass.tiles_computed + tiles_per_pass_overhead;
            if (work >= tiles_between_polls) {
                work = 0;
                if (!poll(generation_)) {
                    return;
                }
            }
        }
    }

    Cells cells() override { return cells_around(Region{}); }
    Integer population() override { return field_.population(); }

    std::optional<Rect> bounds() override {
        const std::optional<Region> box = field_.bounds();
        if (!box) {
            return std::nullopt;
        }
        return Rect{frame_.x + box->left, frame_.y + box->top, box->right - box->left,
                    box->bottom - box->top};
    }

    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        const auto local = [&](const Integer& pixel, const Integer& origin) {
            return std::clamp<Integer>((pixel << viewport.level) - origin, -Region::far,
                                       Region::far)
                .to_int64();
        };
        const Region area{local(viewport.x, frame_.x), local(viewport.y, frame_.y),
                          local(viewport.x + viewport.width, frame_.x),
                          local(viewport.y + viewport.height, frame_.y)};
        cells_around(area).draw(viewport, pixels);
    }

private:
    void skip_idle_passes(const Integer& passes, int stride) {
        generation_ += passes * stride;
        if (passes.bit(0)) {
            field_.swap_phase();
        }
    }

    Cells cells_around(const Region& area) const {
        // The tiles' own limit bounds this copy, and an engine that is full must still give it.
        CellsBuilder builder(std::numeric_limits<std::uint64_t>::max());
        field_.copy_to(builder, area);
        return std::move(builder).build().translated(frame_.x, frame_.y);
    }

    Integer generation_;

    Rect frame_;
    Field field_;
};

} // namespace
} // namespace sparse

std::unique_ptr<Stepper> make_sparse_stepper(const Cells& cells, const Setup& setup) {
    return std::make_unique<sparse::SparseStepper>(cells, setup);
}

} // namespace vivace::detail
