#include "engine/dense/dense.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/dense/sliced/sliced_board.hpp"
#include "engine/dense/strip_stepper.hpp"
#include "engine/dense/twisted_stepper.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "pattern/packed/thin_patch.hpp"

namespace vivace::detail {
namespace {

bool runs_transposed(const Grid& grid) {
    return has_straight_edges(grid) && is_thin(grid.width(), grid.height());
}

class DenseStepper final : public BoardStepper {
public:
    /// With `triples_swapped`, the rule is transposed.
    DenseStepper(Cells cells, const Setup& setup, bool triples_swapped)
        : setup_(setup), shape_(board_shape_of(setup.grid)),
          by_rows_(TwoStateRule(setup.rule), triples_swapped ? Triples::columns : Triples::rows),
          by_columns_(TwoStateRule(setup.rule), triples_swapped ? Triples::rows : Triples::columns),
          generation_(setup.generation), resting_(std::move(cells)) {}

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override { advance(target, work, nullptr); }

    void advance_counting(std::span<std::int64_t> populations, Work& work) override {
        advance(generation_ + populations.size(), work, populations.data());
    }

    Cells cells() override {
        if (sliced_ || rows_) {
            resting_ = Cells(std::move(own_rows()));
            rows_.reset();
        }
        generations_unseen_ = 0;
        return resting_;
    }

    Integer population() override {
        if (sliced_) {
            return sliced_->population();
        }
        return rows_ ? count_set_bits(rows_->words()) : resting_.population();
    }

    std::optional<Rect> bounds() override {
        return sliced_ ? sliced_->bounds() : glance().bounds();
    }

    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        constexpr int cost_of_a_lone_row = 16; // Beside a row of a board that is unsliced whole.
        const auto part = overlap_of(cells_under(viewport), {0, 0, shape_.width, shape_.height});
        if (!part) {
            return;
        }
        if (part->height * cost_of_a_lone_row > shape_.height) {
            cells().draw(viewport, pixels);
        } else if (sliced_) {
            Cells(sliced_->read_rows(part->y.to_int64(), part->height.to_int64()), 0, part->y)
                .draw(viewport, pixels);
        } else {
            glance().draw(viewport, pixels);
        }
    }

    std::uint64_t fingerprint() override {
        if (sliced_) {
            return sliced_->fingerprint();
        }
        return rows_ ? fingerprint_of(rows_->words()) : resting_.digest();
    }

    void prepare_for(const Integer& generations) override {
        make_plans();
        pass_plan_.reset();
        choose_layout(generations, false);
    }

    Bitmap read_rows(std::int64_t first, std::int64_t count) override {
        if (sliced_) {
            return sliced_->read_rows(first, count);
        }
        Bitmap rows(shape_.width, count);
        std::copy_n(own_rows().row(first).data(), rows.words().size(), rows.words().data());
        return rows;
    }

    void write_rows(std::int64_t first, const Bitmap& rows) override {
        if (sliced_) {
            sliced_->write_rows(first, rows);
        } else {
            std::ranges::copy(rows.words(), own_rows().row(first).data());
        }
    }

private:
    void advance(const Integer& target, Work& work, std::int64_t* populations) {
        if (shape_.width == 0 || shape_.height == 0) {
            generation_ = target;
        }
        while (generation_ < target) {
            const Integer left = target - generation_;
            make_plans();
            choose_layout(left, populations == nullptr);
            if (sliced_ || passes_) {
                by_columns_.expect(left.to_double() *
                                   Bitmap::bytes_needed(shape_.width, shape_.height));
            }
            const std::int64_t count = std::min(left, Integer(generations_per_poll())).to_int64();
            run(count, populations);
            populations += populations == nullptr ? 0 : count;
            generation_ += count;
            generations_unseen_ += count;
            work.report(generation_);
        }
    }

    void run(std::int64_t count, std::int64_t* populations) {
        const bool odd = generation_.bit(0);
        if (sliced_) {
            sliced_->advance(by_columns_, odd, count, populations);
        } else if (passes_) {
            passes_->run_pass(*rows_, by_columns_, odd, count);
        } else {
            for (std::int64_t i = 0; i < count; ++i) {
                plain_->step(*rows_, by_rows_.from(odd != (i % 2 != 0)), *team_);
                if (populations != nullptr) {
                    populations[i] = static_cast<std::int64_t>(count_set_bits(rows_->words()));
                }
            }
        }
    }

    Bitmap& own_rows() {
        if (sliced_) {
            rows_ = std::move(*sliced_).release();
            sliced_.reset();
        } else if (!rows_) {
            rows_ = std::move(resting_).take_bitmap({0, 0, shape_.width, shape_.height});
            resting_ = {};
        }
        return *rows_;
    }

    /// The cells, for a query that would not have needed them of a sliced board.
    Cells glance() {
        const std::int64_t unseen = generations_unseen_;
        Cells seen = cells();
        generations_unseen_ = unseen;
        return seen;
    }

    void make_plans() {
        if (team_) {
            return;
        }
        team_.emplace(useful_threads(shape_, by_rows_.kind(), setup_.threads));
        if (has_straight_edges(setup_.grid)) {
            plan_ = plan_slicing(shape_, by_rows_.kind(), team_->size());
            pass_plan_ = plan_strips(shape_, by_rows_.kind(), team_->size());
        } else {
            pass_plan_ = plan_twisted(shape_, by_rows_.kind(), team_->size());
        }
        const double spare =
            static_cast<double>(setup_.memory) - Bitmap::bytes_needed(shape_.width, shape_.height);
        if (plan_ && plan_->extra_bytes > spare) {
            plan_.reset();
        }
        if (pass_plan_ && pass_plan_->extra_bytes > spare) {
            pass_plan_.reset();
        }
    }

    /// Brings the board into the best layout for a run of this length. Where the system refuses
    /// the memory for one, the next will do; the plain layout needs next to nothing.
    void choose_layout(const Integer& generations, bool may_use_passes) {
        if (may_use_passes && pass_plan_ && generations >= pass_plan_->fewest_generations) {
            own_rows();
            try {
                if (!passes_ && has_straight_edges(setup_.grid)) {
                    passes_ = std::make_unique<StripStepper>(shape_, *pass_plan_, *team_);
                } else if (!passes_) {
                    passes_ = std::make_unique<TwistedStepper>(setup_.grid, *pass_plan_);
                }
                return;
            } catch (const MemoryError&) {
                pass_plan_.reset();
            }
        }
        passes_.reset();
        if (sliced_) {
            return;
        }
        Bitmap& rows = own_rows();
        // Short runs add up, for a caller that does not want the cells in between.
        const bool is_repaid =
            generations + (pass_plan_ ? 0 : generations_unseen_) >= generations_that_repay_slicing;
        if (plan_ && is_repaid) {
            try {
                sliced_.emplace(std::move(rows), *plan_, *team_);
                rows_.reset();
                return;
            } catch (const MemoryError&) {
                plan_.reset();
            }
        }
        if (!plain_) {
            plain_.emplace(setup_.grid, team_->size());
        }
    }

    std::int64_t generations_per_poll() const {
        if (passes_) {
            return pass_plan_->most_generations;
        }
        constexpr double sliced_work = 2e8; // About a millisecond.
        constexpr double plain_work = 1e7;
        constexpr double least_work = 1e4; // What a generation costs however small the board.
        const double work =
            least_work + (work_per_generation(shape_, by_rows_.kind()) / team_->size());
        const std::int64_t pass = sliced_ ? plan_->depth : 1;
        const auto count = static_cast<std::int64_t>((sliced_ ? sliced_work : plain_work) / work);
        return std::max(pass, count / pass * pass);
    }

    Setup setup_;
    BoardShape shape_;
    CompiledRule by_rows_;
    CompiledRule by_columns_;
    Integer generation_;
    /// Since anyone last asked for the cells.
    std::int64_t generations_unseen_ = 0;
    std::optional<Team> team_;
    std::optional<SlicingPlan> plan_;
    std::optional<PassPlan> pass_plan_;
    std::optional<PlainStepper> plain_;
    std::unique_ptr<PassStepper> passes_;

    // The cells are in exactly one of these.
    Cells resting_;
    std::optional<Bitmap> rows_;
    std::optional<SlicedBoard> sliced_;
};

/// Runs a tall, thin board as a wide, low one, which is how `Cells` holds it anyway.
class TransposedStepper final : public BoardStepper {
public:
    TransposedStepper(const Cells& cells, const Setup& setup) : setup_(setup) {
        Setup turned = setup;
        turned.grid = {setup.grid.height(), setup.grid.width(),
                       board_shape_of(setup.grid).wraps_x ? Edges::wrap : Edges::dead};
        inner_.emplace(cells.transposed(), turned, true);
    }

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override { return inner_->generation(); }
    void advance_to(const Integer& target, Work& work) override {
        inner_->advance_to(target, work);
    }
    void advance_counting(std::span<std::int64_t> populations, Work& work) override {
        inner_->advance_counting(populations, work);
    }
    Cells cells() override { return is_upright_ ? inner_->cells() : inner_->cells().transposed(); }
    Integer population() override { return inner_->population(); }
    std::uint64_t fingerprint() override { return inner_->fingerprint(); }
    std::optional<Rect> bounds() override {
        const std::optional<Rect> area = inner_->bounds();
        return area && !is_upright_ ? transposed(*area) : area;
    }

    void prepare_for(const Integer& generations) override { upright().prepare_for(generations); }
    Bitmap read_rows(std::int64_t first, std::int64_t count) override {
        return upright().read_rows(first, count);
    }
    void write_rows(std::int64_t first, const Bitmap& rows) override {
        upright().write_rows(first, rows);
    }

private:
    /// Whoever exchanges rows needs the board to lie in rows.
    DenseStepper& upright() {
        if (!is_upright_) {
            setup_.generation = generation();
            inner_.emplace(cells(), setup_, false);
            is_upright_ = true;
        }
        return *inner_;
    }

    Setup setup_;
    std::optional<DenseStepper> inner_;
    bool is_upright_ = false;
};

} // namespace

double dense_bytes(const Grid& grid) {
    return runs_transposed(grid) ? board_bytes(grid.width(), grid.height())
                                 : Bitmap::bytes_needed(grid.width(), grid.height());
}

std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup) {
    const Grid& grid = setup.grid;
    if (const double bytes = dense_bytes(grid); bytes > static_cast<double>(setup.memory)) {
        refuse_over_limit(
            fmt::format("a {}x{} board on the dense engine", grid.width(), grid.height()), bytes,
            setup.memory, "set the `engine` option to sparse");
    }
    if (runs_transposed(grid)) {
        return std::make_unique<TransposedStepper>(cells, setup);
    }
    return std::make_unique<DenseStepper>(std::move(cells), setup, false);
}

} // namespace vivace::detail
