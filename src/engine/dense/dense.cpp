#include "engine/dense/dense.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/topology.hpp"
#include "engine/dense/dice.hpp"
#include "engine/dense/generations.hpp"
#include "engine/dense/plain_board.hpp"
#include "engine/dense/sliced/sliced_board.hpp"
#include "engine/dense/strip_stepper.hpp"
#include "engine/dense/twisted_stepper.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "pattern/packed/thin_patch.hpp"

namespace vivace::detail {
namespace {

/// A tall, thin board runs as a wide, low one, which is how `Cells` holds it anyway.
bool is_better_transposed(const Grid& grid) {
    return has_straight_edges(grid) && is_thin(grid.width(), grid.height());
}

double bytes_of_planes(const Grid& grid, int states) {
    // With more states, cells are handed in and out as copies of every plane but the live one.
    return Bitmap::bytes_needed(grid.width(), grid.height()) *
           static_cast<double>((2 * count_planes(states)) - 1);
}

class DenseStepper final : public BoardStepper {
public:
    DenseStepper(Cells cells, const Setup& setup, bool is_transposed)
        : grid_(is_transposed ? transposed_grid(setup.grid) : setup.grid),
          shape_(board_shape_of(grid_)), states_(setup.rule.states()), threads_(setup.threads),
          spare_bytes_(static_cast<double>(setup.memory) - bytes_of_planes(grid_, states_)),
          is_transposed_(is_transposed),
          by_rows_(compile_live_part(setup.rule, is_transposed ? Triples::columns : Triples::rows)),
          by_columns_(
              compile_live_part(setup.rule, is_transposed ? Triples::rows : Triples::columns)),
          generation_(setup.generation),
          resting_(is_transposed ? cells.transposed() : std::move(cells)) {
        if (setup.random.is_random()) {
            dice_.emplace(setup.random, shape_.width, generation_, alternates(setup.rule));
        }
    }

    Engine engine() const override { return Engine::dense; }
    Integer generation() const override { return generation_; }

    void advance_to(const Integer& target, Work& work) override {
        advance_counting(target, {}, work);
    }

    void advance_counting(const Integer& target, Counts counts, Work& work) override {
        if (shape_.width == 0 || shape_.height == 0) {
            generation_ = target;
        }
        while (generation_ < target) {
            const Integer left = target - generation_;
            make_plans();
            choose_layout(left, counts.empty());
            if (is_sliced() || passes_) {
                by_columns_.expect(left.to_double() *
                                   Bitmap::bytes_needed(shape_.width, shape_.height));
            }
            const std::int64_t count = std::min(left, Integer(generations_per_poll())).to_int64();
            run(count, counts);
            counts = counts.after(count);
            generation_ += count;
            generations_unseen_ += count;
            work.report(generation_);
        }
    }

    Cells cells() override {
        generations_unseen_ = 0;
        return is_transposed_ ? glance().transposed() : glance();
    }

    Integer population() override {
        if (is_sliced()) {
            return sliced_[shown_plane()].population();
        }
        return rows_.empty() ? resting_.population() : count_set_bits(rows_[shown_plane()].words());
    }

    std::optional<Rect> bounds() override {
        const auto area = is_sliced() ? sliced_[shown_plane()].bounds() : glance().bounds();
        return area && is_transposed_ ? transposed(*area) : area;
    }

    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) override {
        constexpr int cost_of_a_lone_row = 16; // Beside a row of a board that is unsliced whole.
        const auto part = overlap_of(cells_under(viewport), {0, 0, shape_.width, shape_.height});
        if (is_transposed_ || (part && part->height * cost_of_a_lone_row > shape_.height)) {
            cells().draw(viewport, pixels);
        } else if (part && is_sliced()) {
            Cells(read_rows(part->y.to_int64(), part->height.to_int64()), 0, part->y)
                .draw(viewport, pixels);
        } else if (part) {
            glance().draw(viewport, pixels);
        }
    }

    std::uint64_t fingerprint() override {
        std::uint64_t all = rows_.empty() ? resting_.digest() : 0;
        for (std::size_t i = states_ == 2 ? live_plane : first_state_plane; i < rows_.size(); ++i) {
            all = mix_bits(all) +
                  (is_sliced() ? sliced_[i].fingerprint() : fingerprint_of(rows_[i].words()));
        }
        return all;
    }

    void prepare_for(const Integer& generations) override {
        make_plans();
        pass_plan_.reset();
        choose_layout(generations, false);
    }

    Bitmap read_rows(std::int64_t first, std::int64_t count) override {
        if (is_sliced()) {
            return sliced_[shown_plane()].read_rows(first, count);
        }
        Bitmap rows(shape_.width, count);
        std::copy_n(own_rows()[live_plane].row(first).data(), rows.words().size(),
                    rows.words().data());
        return rows;
    }

    void write_rows(std::int64_t first, const Bitmap& rows) override {
        if (is_sliced()) {
            sliced_[live_plane].write_rows(first, rows);
        } else {
            std::ranges::copy(rows.words(), own_rows()[live_plane].row(first).data());
        }
    }

private:
    bool is_sliced() const { return !sliced_.empty(); }
    std::size_t shown_plane() const { return states_ == 2 ? live_plane : occupied_plane; }

    void run(std::int64_t count, Counts counts) {
        const bool odd = generation_.bit(0);
        if (passes_) {
            passes_->run_pass(rows_[live_plane], by_columns_, odd, count);
        } else if (!is_sliced()) {
            for (std::int64_t i = 0; i < count; ++i) {
                step_plainly(by_rows_.from(odd != (i % 2 != 0)), counts.after(i));
            }
        } else if (states_ == 2) {
            sliced_[live_plane].advance(by_columns_, odd, count, counts);
        } else {
            for (std::int64_t i = 0; i < count; ++i) {
                sliced_[live_plane].advance(by_columns_, false, 1);
                sliced_[live_plane].rewrite_slabs([this](std::size_t slab) { age_slab(slab); });
            }
        }
    }

    void age_slab(std::size_t slab) const {
        PlaneLines lines{};
        std::ranges::transform(sliced_, lines.begin(), [=](const SlicedBoard& plane) {
            return plane.lines_of(slab).data();
        });
        age_cells(states_, lines, sliced_[live_plane].lines_of(slab).size(), plan_->layout.words());
    }

    /// Each plane is taken as one line.
    void age_rows() {
        std::array<Word*, PlaneLines().size()> starts{};
        PlaneLines lines{};
        for (std::size_t plane = 0; plane < rows_.size(); ++plane) {
            starts[plane] = rows_[plane].words().data();
            lines[plane] = &starts[plane];
        }
        age_cells(states_, lines, 1, rows_[live_plane].words().size());
    }

    void step_plainly(const Circuit& circuit, Counts counts) {
        std::atomic<std::uint64_t> changed = 0;
        const auto revise = [&](std::int64_t first_row, std::span<Word> changes) {
            if (dice_) {
                dice_->revise(first_row, changes);
            }
            if (counts.activity != nullptr) {
                changed += count_set_bits(changes);
            }
        };
        plain_->step(rows_[live_plane], circuit, *team_,
                     dice_ || counts.activity != nullptr ? std::cref(revise)
                                                         : PlainStepper::Revise());
        if (dice_) {
            dice_->next_generation();
        }
        if (states_ > 2) {
            age_rows();
        }
        if (counts.populations != nullptr) {
            *counts.populations += population().to_int64();
        }
        if (counts.activity != nullptr) {
            *counts.activity += static_cast<std::int64_t>(changed);
        }
    }

    std::vector<Bitmap>& own_rows() {
        if (rows_.empty()) {
            rows_ = split_into_planes(std::move(resting_), {0, 0, shape_.width, shape_.height},
                                      states_);
            resting_ = {};
        }
        for (std::size_t plane = 0; plane < sliced_.size(); ++plane) {
            rows_[plane] = std::move(sliced_[plane]).release();
        }
        sliced_.clear();
        return rows_;
    }

    /// Leaves the board unsliced.
    Cells glance() {
        if (!rows_.empty() && states_ > 2) { // Copies cost less than finding the live cells again.
            std::vector<Bitmap> copies(own_rows().size());
            std::transform(rows_.begin() + occupied_plane, rows_.end(),
                           copies.begin() + occupied_plane, std::mem_fn(&Bitmap::clone));
            return join_planes(std::move(copies));
        }
        if (!rows_.empty()) {
            resting_ = join_planes(std::exchange(own_rows(), {}));
        }
        return resting_;
    }

    void make_plans() {
        if (team_) {
            return;
        }
        const Circuit::Kind kind = by_rows_.kind();
        const int threads = team_.emplace(useful_threads(shape_, kind, threads_)).size();
        const bool is_straight = has_straight_edges(grid_);
        if (!dice_ && is_straight) {
            plan_ = plan_slicing(shape_, kind, threads);
        }
        if (plan_ && states_ > 2) {
            plan_->depth = 1;
            plan_->extra_bytes *= static_cast<double>(count_planes(states_));
        }
        if (!dice_ && states_ == 2) {
            pass_plan_ = is_straight ? plan_strips(shape_, kind, threads)
                                     : plan_twisted(grid_, kind, threads);
        }
        if (plan_ && plan_->extra_bytes > spare_bytes_) {
            plan_.reset();
        }
        if (pass_plan_ && pass_plan_->extra_bytes > spare_bytes_) {
            pass_plan_.reset();
        }
    }

    /// Brings the board into the best layout for a run of this length. Where the system refuses
    /// the memory for one, the next will do; the plain layout needs next to nothing.
    void choose_layout(const Integer& generations, bool may_use_passes) {
        if (may_use_passes && pass_plan_ && generations >= pass_plan_->fewest_generations) {
            own_rows();
            try {
                if (!passes_ && has_straight_edges(grid_)) {
                    passes_ = std::make_unique<StripStepper>(shape_, *pass_plan_, *team_);
                } else if (!passes_) {
                    passes_ = std::make_unique<TwistedStepper>(grid_, *pass_plan_);
                }
                return;
            } catch (const MemoryError&) {
                pass_plan_.reset();
            }
        }
        passes_.reset();
        if (is_sliced()) {
            return;
        }
        own_rows();
        // Short runs add up, for a caller that does not want the cells in between.
        const bool is_repaid =
            generations + (pass_plan_ ? 0 : generations_unseen_) >= generations_that_repay_slicing;
        if (plan_ && is_repaid) {
            try {
                sliced_.reserve(rows_.size());
                for (Bitmap& plane : rows_) {
                    sliced_.emplace_back(std::move(plane), *plan_, *team_);
                }
                return;
            } catch (const MemoryError&) {
                own_rows();
                plan_.reset();
            }
        }
        if (!plain_) {
            plain_.emplace(grid_, team_->size());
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
            (least_work + (work_per_generation(shape_, by_rows_.kind()) / team_->size())) *
            static_cast<double>(rows_.size());
        const std::int64_t pass = is_sliced() ? plan_->depth : 1;
        const auto count =
            static_cast<std::int64_t>((is_sliced() ? sliced_work : plain_work) / work);
        return std::max(pass, count / pass * pass);
    }

    // The grid, the rules and the cells are all as the engine runs them, transposed or not.
    Grid grid_;
    BoardShape shape_;
    int states_;
    int threads_;
    double spare_bytes_;
    bool is_transposed_;
    CompiledRule by_rows_;
    CompiledRule by_columns_;
    Integer generation_;
    /// Since anyone last asked for the cells.
    std::int64_t generations_unseen_ = 0;
    std::optional<Dice> dice_;
    std::optional<Team> team_;
    std::optional<SlicingPlan> plan_;
    std::optional<PassPlan> pass_plan_;
    std::optional<PlainStepper> plain_;
    std::unique_ptr<PassStepper> passes_;

    // The cells are in the last of these that is not empty.
    Cells resting_;
    std::vector<Bitmap> rows_;
    std::vector<SlicedBoard> sliced_;
};

} // namespace

double dense_bytes(const Grid& grid, int states) {
    return bytes_of_planes(is_better_transposed(grid) ? transposed_grid(grid) : grid, states);
}

std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup, bool keeps_rows) {
    const Grid& grid = setup.grid;
    const int states = setup.rule.states();
    const bool is_random = setup.random.is_random();
    const bool may_transpose = !keeps_rows && !is_random;
    const double bytes = may_transpose ? dense_bytes(grid, states) : bytes_of_planes(grid, states);
    if (bytes > static_cast<double>(setup.memory)) {
        const char* const other_engine = TwoStateRule::takes(setup.rule)
                                             ? "set the `engine` option to sparse"
                                             : "set the `engine` option to blocks";
        refuse_over_limit(fmt::format("a {}x{} board{} on the dense engine", grid.width(),
                                      grid.height(),
                                      states == 2 ? "" : fmt::format(" of {} states", states)),
                          bytes, setup.memory, is_random ? "use a smaller board" : other_engine);
    }
    return std::make_unique<DenseStepper>(std::move(cells), setup,
                                          may_transpose && is_better_transposed(grid));
}

} // namespace vivace::detail
