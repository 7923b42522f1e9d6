#include "engine/dense/dense.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "engine/cycle_finder.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/dense/sliced_board.hpp"

namespace vivace::detail {
namespace {

class DenseStepper final : public BoardStepper {
public:
    DenseStepper(Cells cells, const Setup& setup)
        : setup_(setup), shape_{setup.grid.width(), setup.grid.height(), wraps(), wraps()},
          by_rows_(TwoStateRule(setup.rule), Triples::rows),
          by_columns_(TwoStateRule(setup.rule), Triples::columns), generation_(setup.generation),
          resting_(std::move(cells)) {}

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, const Poll& poll) override {
        if (shape_.width == 0 || shape_.height == 0) {
            generation_ = target;
        }
        while (generation_ < target) {
            const Integer left = target - generation_;
            prepare_for(left);
            const std::int64_t count = std::min(left, Integer(generations_per_poll())).to_int64();
            if (sliced_) {
                sliced_->advance(by_columns_, generation_.bit(0), count);
            } else {
                for (std::int64_t i = 0; i < count; ++i) {
                    plain_->step(*rows_, by_rows_.from(generation_.bit(0) != (i % 2 != 0)), *team_);
                }
            }
            generation_ += count;
            if (!poll(generation_)) {
                return;
            }
        }
    }

    Cells cells() override {
        if (sliced_) {
            rows_ = std::move(*sliced_).release();
            sliced_.reset();
        }
        if (rows_) {
            resting_ = Cells(std::move(*rows_));
            rows_.reset();
        }
        return resting_;
    }

    std::uint64_t fingerprint() override {
        if (sliced_) {
            return sliced_->fingerprint();
        }
        return rows_ ? fingerprint_of(rows_->words()) : resting_.digest();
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
    Bitmap& own_rows() {
        if (!rows_) {
            rows_ = std::move(resting_).take_bitmap({0, 0, shape_.width, shape_.height});
            resting_ = {};
        }
        return *rows_;
    }

    bool wraps() const { return setup_.grid.topology() == Grid::Topology::torus; }

    void make_plans() {
        team_.emplace(useful_threads(shape_, by_rows_.kind(), setup_.threads));
        if (has_straight_edges(setup_.grid)) {
            plan_ = plan_slicing(shape_, by_rows_.kind(), team_->size());
        }
        const double bytes = Bitmap::bytes_needed(shape_.width, shape_.height);
        if (plan_ && bytes + plan_->extra_bytes > static_cast<double>(setup_.memory)) {
            plan_.reset();
        }
    }

    /// Brings the board into the better layout for a run of this length.
    void prepare_for(const Integer& generations) override {
        constexpr int generations_that_repay_slicing = 6;
        if (sliced_) {
            return;
        }
        if (!team_) {
            make_plans();
        }
        Bitmap& rows = own_rows();
        if (plan_ && generations >= generations_that_repay_slicing) {
            try {
                sliced_.emplace(std::move(rows), *plan_, *team_);
                rows_.reset();
                return;
            } catch (const MemoryError&) {
                plan_.reset(); // The plain layout is slower, but needs next to nothing.
            }
        }
        if (!plain_) {
            plain_.emplace(setup_.grid, team_->size());
        }
    }

    std::int64_t generations_per_poll() const {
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
    std::optional<Team> team_;
    std::optional<SlicingPlan> plan_;
    std::optional<PlainStepper> plain_;

    // The cells are in exactly one of these.
    Cells resting_;
    std::optional<Bitmap> rows_;
    std::optional<SlicedBoard> sliced_;
};

} // namespace

std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup) {
    const Grid& grid = setup.grid;
    check_memory(fmt::format("a {}x{} board on the dense engine", grid.width(), grid.height()),
                 Bitmap::bytes_needed(grid.width(), grid.height()), setup.memory,
                 "use the sparse engine");
    return std::make_unique<DenseStepper>(std::move(cells), setup);
}

} // namespace vivace::detail
