#include "engine/dense/generations.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/forms.hpp"
#include "core/system/memory.hpp"
#include "engine/dense/ageing.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/dense/sliced/sliced_board.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

std::size_t planes_under(const Rule& rule) {
    return first_state_plane + planes_for(rule.states());
}

class GenerationsStepper final : public Stepper {
public:
    GenerationsStepper(const Cells& cells, const Setup& setup)
        : rule_(*form_of<GenerationsRule>(setup.rule)), shape_(board_shape_of(setup.grid)),
          by_rows_(rule_.live, Triples::rows), by_columns_(rule_.live, Triples::columns),
          generation_(setup.generation),
          team_(useful_threads(shape_, by_rows_.kind(), setup.threads)) {
        if (shape_.width == 0 || shape_.height == 0) {
            return;
        }
        const auto add_plane = [&](Cells plane) {
            rows_.push_back(std::move(plane).take_bitmap({0, 0, shape_.width, shape_.height}));
        };
        add_plane(cells_in_state(cells, 1));
        add_plane(cells.occupied());
        std::ranges::for_each(cells.planes(), add_plane);
        while (rows_.size() < planes_under(setup.rule)) {
            add_plane({});
        }
        plain_.emplace(setup.grid, team_.size());
        if (has_straight_edges(setup.grid)) {
            plan_ = plan_slicing(shape_, by_rows_.kind(), team_.size());
        }
        const double spare =
            static_cast<double>(setup.memory) - generations_bytes(setup.rule, setup.grid);
        if (plan_ && plan_->extra_bytes * static_cast<double>(rows_.size()) <= spare) {
            plan_->depth = 1;
        } else {
            plan_.reset();
        }
    }

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override {
        if (rows_.empty()) {
            generation_ = target;
        }
        constexpr double work_per_poll = 2e7;
        constexpr double least_work = 1e4;
        const auto per_poll = static_cast<std::int64_t>(
            1 + (work_per_poll / (least_work + work_per_generation(shape_, by_rows_.kind()))));
        while (generation_ < target) {
            const Integer left = target - generation_;
            if (plan_ && sliced_.empty() &&
                left + generations_unseen_ >= generations_that_repay_slicing) {
                slice();
            }
            const std::int64_t count = std::min<Integer>(left, per_poll).to_int64();
            for (std::int64_t i = 0; i < count; ++i) {
                sliced_.empty() ? step_rows() : step_lines();
            }
            generation_ += count;
            generations_unseen_ += count;
            work.report(generation_);
        }
    }

    Cells cells() override {
        if (rows_.empty()) {
            return {};
        }
        unslice();
        generations_unseen_ = 0;
        std::vector<Cells> planes;
        for (const Bitmap& plane : std::span(rows_).subspan(first_state_plane)) {
            planes.emplace_back(plane.clone());
        }
        return Cells::from_planes(std::move(planes), occupied());
    }

    Integer population() override {
        if (!sliced_.empty()) {
            return sliced_[occupied_plane].population();
        }
        return rows_.empty() ? 0 : count_set_bits(rows_[occupied_plane].words());
    }

    std::optional<Rect> bounds() override {
        return sliced_.empty() ? occupied().bounds() : sliced_[occupied_plane].bounds();
    }

    std::uint64_t fingerprint() override {
        std::vector<std::uint64_t> parts;
        for (std::size_t plane = first_state_plane; plane < rows_.size(); ++plane) {
            parts.push_back(sliced_.empty() ? fingerprint_of(rows_[plane].words())
                                            : sliced_[plane].fingerprint());
        }
        return fingerprint_of(parts);
    }

private:
    Cells occupied() const {
        return rows_.empty() ? Cells() : Cells(rows_[occupied_plane].clone());
    }

    void slice() {
        try {
            sliced_.reserve(rows_.size());
            for (Bitmap& plane : rows_) {
                sliced_.emplace_back(std::move(plane), *plan_, team_);
            }
        } catch (const MemoryError&) {
            unslice();
            plan_.reset();
        }
    }

    void unslice() {
        for (std::size_t plane = 0; plane < sliced_.size(); ++plane) {
            rows_[plane] = std::move(sliced_[plane]).release();
        }
        sliced_.clear();
    }

    void step_rows() {
        plain_->step(rows_[live_plane], by_rows_.from(false), team_);
        std::array<Word*, PlaneLines().size()> starts{};
        PlaneLines planes{};
        for (std::size_t plane = 0; plane < rows_.size(); ++plane) {
            starts[plane] = rows_[plane].words().data();
            planes[plane] = &starts[plane];
        }
        age_cells(rule_.states, planes, 1, rows_[live_plane].words().size());
    }

    void step_lines() {
        sliced_[live_plane].advance(by_columns_, false, 1);
        sliced_[live_plane].rewrite_slabs([this](std::size_t slab) {
            PlaneLines planes{};
            for (std::size_t plane = 0; plane < sliced_.size(); ++plane) {
                planes[plane] = sliced_[plane].lines_of(slab).data();
            }
            age_cells(rule_.states, planes, sliced_[live_plane].lines_of(slab).size(),
                      plan_->layout.words());
        });
    }

    GenerationsRule rule_;
    BoardShape shape_;
    CompiledRule by_rows_;
    CompiledRule by_columns_;
    Integer generation_;
    /// Since anyone last asked for the cells.
    std::int64_t generations_unseen_ = 0;
    Team team_;
    std::optional<SlicingPlan> plan_;
    std::optional<PlainStepper> plain_;
    /// One for each plane, or none on a board with no cells. While there are sliced planes, those
    /// hold the memory.
    std::vector<Bitmap> rows_;
    std::vector<SlicedBoard> sliced_;
};

} // namespace

double generations_bytes(const Rule& rule, const Grid& grid) {
    // Cells are handed in and out as copies, of every plane but the live one.
    return Bitmap::bytes_needed(grid.width(), grid.height()) *
           static_cast<double>((2 * planes_under(rule)) - 1);
}

std::unique_ptr<Stepper> make_generations_stepper(const Cells& cells, const Setup& setup) {
    check_memory(fmt::format("a {}x{} board of {} states on the dense engine", setup.grid.width(),
                             setup.grid.height(), setup.rule.states()),
                 generations_bytes(setup.rule, setup.grid), setup.memory,
                 "set the `engine` option to blocks");
    return std::make_unique<GenerationsStepper>(cells, setup);
}

} // namespace vivace::detail
