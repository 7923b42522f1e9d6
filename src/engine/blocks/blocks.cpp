#include "engine/blocks/blocks.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "core/system/memory.hpp"
#include "core/system/pages.hpp"
#include "core/system/team.hpp"
#include "core/work.hpp"
#include "engine/blocks/block_map.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

/// Work is counted in cells of a simple rule, each a tenth of a nanosecond or so.
constexpr std::int64_t work_per_block = 1024;
constexpr std::int64_t work_between_polls = 1 << 22;
constexpr std::int64_t work_worth_sharing = 1 << 17;

int block_level(const CellKernel& kernel, const Grid& grid) {
    const auto reach = static_cast<std::uint64_t>(kernel.reach_x());
    std::uint64_t side = reach == 1 ? 64 : std::clamp<std::uint64_t>(6 * reach, 128, widest_survey);
    if (grid.is_board()) {
        side = std::min<std::uint64_t>(side,
                                       std::max<std::int64_t>({grid.width(), grid.height(), 64}));
    }
    return static_cast<int>(std::bit_width(side - 1));
}

/// A box around the cells of a tile at (x, y), which has some. Long machines are often a row thin.
Box rows_in_use(const StateTile& tile, std::int64_t x, std::int64_t y) {
    const auto in_use = [](const auto& row) { return row != StateTile::value_type{}; };
    std::int64_t end = std::ssize(tile);
    while (end > 0 && !in_use(tile[end - 1])) {
        --end;
    }
    return {x, y + (std::ranges::find_if(tile, in_use) - tile.begin()), x + word_bits, y + end};
}

/// What one thread needs to advance a block.
struct BlockScratch {
    BlockScratch(const CellKernel& kernel, int side)
        : margin((kernel.reach_x() + cell_row_slack - 1) / cell_row_slack * cell_row_slack),
          stride(side + (2 * margin) + cell_row_slack),
          before(stride * (side + (2 * kernel.reach_y()) + 1)), after(stride * side),
          sums(kernel.scratch_bytes(side, side)) {}

    std::uint64_t bytes() const { return before.size() + after.size() + sums.size(); }

    /// Room for the neighbours on the left, such that the cells themselves are aligned.
    int margin;
    std::ptrdiff_t stride;
    Pages before;
    Pages after;
    Pages sums;
};

class BlocksStepper final : public Stepper {
public:
    BlocksStepper(const Cells& cells, const Setup& setup)
        : setup_(setup), kernel_(setup.rule), fills_(!traits_of(setup.rule).keeps_space_empty),
          map_(setup.grid, block_level(kernel_, setup.grid), memory_for_blocks(), setup.memory) {
        load(cells);
    }

    Engine engine() const override { return Engine::blocks; }
    Integer generation() const override { return setup_.generation + steps_; }

    void advance_to(const Integer& target, Work& work) override {
        while (generation() < target) {
            const std::int64_t most = std::min(target - generation(), Integer(1 << 30)).to_int64();
            std::int64_t effort = 0;
            for (const std::int64_t end = steps_ + most;
                 steps_ < end && effort < work_between_polls;) {
                if (!wake_blocks()) { // From here on, two generations alternate.
                    const int odd = (target - generation()).bit(0) ? 1 : 0;
                    steps_ += odd;
                    setup_.generation = target - steps_;
                    snapshot_.reset();
                    return;
                }
                effort += step_some_blocks();
            }
            work.report(generation());
        }
    }

    Cells cells() override {
        if (!snapshot_) {
            StatesBuilder builder(setup_.rule.states());
            map_.for_each([&](const CellBlock& block) {
                const Box box = map_.on_grid(map_.box_of(block));
                for (std::int64_t y = box.top; y < box.bottom; ++y) {
                    builder.add_row(box.left, y,
                                    {map_.cell_in(block, parity(), box.left, y),
                                     static_cast<std::size_t>(map_.side())});
                }
            });
            snapshot_ = std::move(builder).build().translated(origin_x_, origin_y_);
        }
        return *snapshot_;
    }

    Integer population() override { return map_.survey(parity()).population; }

    std::optional<Rect> bounds() override {
        const auto [population, box] = map_.survey(parity());
        if (population == 0) {
            return std::nullopt;
        }
        return Rect{origin_x_ + box.left, origin_y_ + box.top, box.width(), box.height()};
    }

private:
    int parity() const { return static_cast<int>(steps_ % 2); }

    /// Sets the threads' scratch aside, and leaves room for a snapshot as it is being built.
    std::uint64_t memory_for_blocks() {
        const int side = 1 << block_level(kernel_, setup_.grid);
        const std::uint64_t each = scratch_.emplace_back(kernel_, side).bytes();
        check_memory("a rule of this range", 2 * static_cast<double>(each), setup_.memory);
        setup_.threads = static_cast<int>(
            std::clamp<std::uint64_t>(setup_.memory / 4 / each, 1, setup_.threads));
        return (setup_.memory - (setup_.threads * each)) / (9 + planes_for(setup_.rule.states())) *
               8;
    }

    void load(const Cells& cells) {
        const Grid& grid = setup_.grid;
        const Rect live = cells.bounds().value_or(Rect{});
        // An even origin keeps the triangles of a triangular rule the right way up.
        origin_x_ = grid.has_width() ? 0 : (live.x >> 6) << 6;
        origin_y_ = grid.has_height() ? 0 : (live.y >> 6) << 6;
        const Rect frame{origin_x_, origin_y_, live.x + live.width - origin_x_,
                         live.y + live.height - origin_y_};
        for_each_state_tile(
            cells, frame, [&](std::int64_t x, std::int64_t y, const StateTile& tile) {
                check_limits();
                CellBlock& block = map_.block_at(x, y);
                for (std::int64_t row = 0; row < word_bits; ++row) {
                    std::ranges::copy(tile[row], map_.cell_in(block, 0, x, y + row));
                }
                // Waking makes more blocks, so it waits: cells that cannot advance can still be
                // seen.
                if (const Box used = map_.on_grid(rows_in_use(tile, x, y)); !used.empty()) {
                    if (block.changed.empty()) {
                        changed_.push_back(&block);
                        block.changed = used;
                    }
                    block.changed = block.changed.joined(used);
                }
            });
        if (fills_ && grid.width() > 0) {
            check_memory("a board that this rule fills",
                         2 * static_cast<double>(grid.width()) * static_cast<double>(grid.height()),
                         setup_.memory);
            map_.wake({0, 0, grid.width(), grid.height()}, nullptr, awake_);
        }
    }

    Box within_reach(const Box& box) const {
        return box.grown(kernel_.reach_x(), kernel_.reach_y());
    }

    /// Returns whether any block is awake. After a `MemoryError` it can be called again.
    bool wake_blocks() {
        if (!changed_.empty() && map_.has_grown() && !fills_) {
            map_.drop_empty();
        }
        for (; !changed_.empty(); changed_.pop_back()) {
            CellBlock& block = *changed_.back();
            map_.wake(within_reach(block.changed), &block, awake_);
            block.changed = {};
        }
        return !awake_.empty();
    }

    /// Goes on with the generation under way, which the queries do not see until it is whole.
    std::int64_t step_some_blocks() {
        const std::int64_t cost = kernel_.cost_per_cell();
        std::int64_t work = 0;
        std::size_t end = stepped_;
        for (; end < awake_.size() &&
               (work < work_between_polls * setup_.threads || end < stepped_ + setup_.threads);
             ++end) {
            const Box& box = awake_[end]->awake;
            work += work_per_block + (cost * box.width() * box.height());
        }
        const std::span<CellBlock*> blocks = std::span(awake_).subspan(stepped_, end - stepped_);
        if (setup_.threads > 1 && blocks.size() > 1 && work >= work_worth_sharing) {
            step_on_threads(blocks);
        } else {
            for (CellBlock* const block : blocks) {
                step_block(*block, scratch_.front());
            }
        }
        stepped_ = end;
        if (stepped_ == awake_.size()) {
            finish_generation();
        }
        return work;
    }

    void step_on_threads(std::span<CellBlock*> blocks) {
        if (!team_) {
            while (std::ssize(scratch_) < setup_.threads) {
                scratch_.emplace_back(kernel_, map_.side());
            }
            team_.emplace(setup_.threads);
        }
        const std::size_t share = (blocks.size() / (4 * scratch_.size())) + 1;
        std::atomic<std::size_t> taken = 0;
        team_->run([&](int member) {
            for (std::size_t first = 0; (first = taken.fetch_add(share)) < blocks.size();) {
                for (CellBlock* const block :
                     blocks.subspan(first, std::min(share, blocks.size() - first))) {
                    step_block(*block, scratch_[member]);
                }
            }
        });
    }

    void step_block(CellBlock& block, const BlockScratch& scratch) const {
        const Box box = block.awake;
        std::uint8_t* const window = scratch.before.as<std::uint8_t>() + scratch.margin;
        map_.gather(within_reach(box), parity(), block, window - kernel_.reach_x(), scratch.stride);
        CellPatch patch{.in = window + (kernel_.reach_y() * scratch.stride),
                        .in_stride = scratch.stride,
                        .out = scratch.after.as<std::uint8_t>(),
                        .out_stride = scratch.stride,
                        .width = static_cast<int>(box.width()),
                        .height = static_cast<int>(box.height()),
                        .odd_generation = starts_odd_ != (parity() == 1),
                        .odd_corner = (box.left + box.top) % 2 != 0};
        kernel_.step(patch, scratch.sums.as<void>());
        patch.in = patch.out;
        patch.out = map_.cell_in(block, 1 - parity(), box.left, box.top);
        patch.out_stride = map_.side();
        const Box changed = store_changes(patch);
        if (!changed.empty()) {
            block.surveys[1 - parity()].reset();
        }
        // The first generation overwrote no earlier one, so it says nothing about the second.
        block.changed = steps_ == 0 ? box : changed.moved(box.corner());
    }

    void finish_generation() {
        changed_.reserve(awake_.size());
        // In reverse, so that waking from the back keeps the order, and each thread its blocks.
        for (; !awake_.empty(); awake_.pop_back()) {
            awake_.back()->awake = {};
            if (!awake_.back()->changed.empty()) {
                changed_.push_back(awake_.back());
            }
        }
        stepped_ = 0;
        ++steps_;
        snapshot_.reset();
    }

    /// Its generation is the one from which `steps_` counts.
    Setup setup_;
    CellKernel kernel_;
    bool fills_;
    bool starts_odd_ = setup_.generation.bit(0);
    std::vector<BlockScratch> scratch_;
    BlockMap map_;
    Integer origin_x_;
    Integer origin_y_;
    std::int64_t steps_ = 0;
    std::vector<CellBlock*> awake_;
    /// How many of them already hold the next generation.
    std::size_t stepped_ = 0;
    std::vector<CellBlock*> changed_;
    std::optional<Team> team_;
    std::optional<Cells> snapshot_;
};

} // namespace

std::unique_ptr<Stepper> make_blocks_stepper(Cells cells, const Setup& setup) {
    return std::make_unique<BlocksStepper>(std::exchange(cells, {}), setup);
}

} // namespace vivace::detail
