#include "engine/matrix/rows.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/work.hpp"
#include "engine/matrix/stack.hpp"
#include "engine/random.hpp"

namespace vivace {
namespace detail {

RowStepper::RowStepper(const StepOptions& options, std::optional<std::int64_t> height)
    : generations_(options.generations), edges_(options.edges), height_(height) {
    if (!options.rules.empty() || !options.populations.empty() || !options.activity.empty()) {
        throw Error("rows are stepped under one rule, and without populations or activity");
    }
    refuse_random(options.random, "stepping by rows");
    check_options(options, 1);
    require(options.rule, TwoStateRule::needs, "stepping by rows", "step the whole board");
    if (height && *height < 0) {
        throw Error(fmt::format("the height is {}, but must be 0 or more", *height));
    }
    if (!height && edges_ == Edges::wrap) {
        throw Error("with wrapped edges the first new row depends on the last old one, so the rows "
                    "cannot come from a stream; give a source whose height is known, and whose "
                    "rows can be read in any order");
    }
    setup_ = {.rule = options.rule,
              .threads = resolve_threads(options.threads),
              .memory = resolve_memory(0)};
    open_window(1);
}

void RowStepper::open_window(std::int64_t width) {
    constexpr std::int64_t endless = std::int64_t{1} << 60;
    const bool wraps = edges_ == Edges::wrap;
    width_ = width;
    window_.emplace(setup_, BoardShape{width, height_.value_or(endless), wraps, wraps},
                    generations_, std::clamp<Integer>(2 * generations_, 1, endless).to_int64());
}

void RowStepper::add_row(const Matrix& row) {
    const std::int64_t y = *wanted_row();
    if (!first_row_) {
        first_row_ = y;
        open_window(row.width());
    } else if (row.width() != width()) {
        throw Error(fmt::format("row {} (board[{}]) has {} cells, but row {} has {}; all rows must "
                                "be equally long",
                                y + 1, y, row.width(), *first_row_ + 1, width()));
    }
    row.check_cells(2, {}, y);
    row.pack(0, window_->add_row().data());
}

namespace {

/// `read` returns false if there is no such row.
void run_rows(const std::function<bool(std::int64_t y, std::vector<int>& row)>& read,
              const std::function<void(const std::vector<int>& row)>& write,
              const StepOptions& options, std::optional<std::int64_t> height) {
    const auto matrix_of = [](std::vector<int>& row) {
        return Matrix(erase_type(MatrixView<int>{row.data(), 1, row.size()}).first);
    };
    RowStepper stepper(options, height);
    Work work(options.progress, {.total = height.value_or(0)});
    std::vector<int> old_row;
    std::vector<int> new_row;
    const WriteRow write_cells = [&](std::span<const Word> cells) {
        new_row.resize(stepper.width());
        matrix_of(new_row).unpack(0, cells.data());
        write(new_row);
    };
    while (!stepper.is_done()) {
        if (const std::optional<std::int64_t> y = stepper.wanted_row(); !y) {
            stepper.advance(write_cells, work);
        } else if (old_row.clear(); read(*y, old_row)) {
            stepper.add_row(matrix_of(old_row));
        } else {
            stepper.end_board();
        }
    }
}

} // namespace
} // namespace detail

void step_rows(const std::function<bool(std::vector<int>& row)>& read,
               const std::function<void(const std::vector<int>& row)>& write,
               const StepOptions& options) {
    detail::run_rows([&](std::int64_t /*y*/, std::vector<int>& row) { return read(row); }, write,
                     options, std::nullopt);
}

void step_rows(std::int64_t height,
               const std::function<void(std::int64_t y, std::vector<int>& row)>& read,
               const std::function<void(const std::vector<int>& row)>& write,
               const StepOptions& options) {
    const auto read_any = [&](std::int64_t y, std::vector<int>& row) {
        read(y, row);
        return true;
    };
    detail::run_rows(read_any, write, options, height);
}

} // namespace vivace
