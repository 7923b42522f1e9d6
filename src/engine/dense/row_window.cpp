#include "engine/dense/row_window.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/plain_board.hpp"

namespace vivace::detail {
namespace {

/// The window's rows are held as they were and as they become, and slicing takes a copy. The last
/// share is for halos, and for the caller's buffers.
constexpr int shares_of_memory = 4;

std::int64_t rows_that_fit(const Setup& setup) {
    const double row_bytes = Bitmap::bytes_needed(std::max<std::int64_t>(setup.grid.width(), 1), 1);
    return static_cast<std::int64_t>(static_cast<double>(setup.memory) / shares_of_memory /
                                     row_bytes);
}

} // namespace

RowWindow::RowWindow(Setup setup, const BoardShape& board, const Integer& generations,
                     std::int64_t block_rows)
    : setup_(std::move(setup)), shape_(board), generations_(generations),
      margin_(std::min<Integer>(generations, board.height).to_int64()), block_rows_(block_rows) {
    const std::int64_t height = board.height;
    if (board.wraps_y) {
        if (height - margin_ - margin_ > block_rows) {
            wrapped_rows_ = margin_;
        } else { // The window is the whole torus.
            block_rows_ = height;
        }
    }
    top_ = next_ = -wrapped_rows_;
    end_ = height + wrapped_rows_;
}

std::optional<std::int64_t> RowWindow::wanted_row() const {
    if (next_ == end_ || next_ - written_ - margin_ == block_rows_) {
        return std::nullopt;
    }
    return (next_ + shape_.height) % shape_.height;
}

std::span<Word> RowWindow::add_row() {
    const std::size_t words = words_for(shape_.width);
    if (old_rows_.size() == old_rows_.capacity()) {
        // Doubling could overshoot the window, and the memory with it.
        const double window =
            std::min(static_cast<double>(block_rows_) + (2 * static_cast<double>(margin_)),
                     std::max(64.0, 16 * static_cast<double>(next_ - top_)));
        old_rows_.reserve(static_cast<std::size_t>(window) * words);
    }
    old_rows_.resize(old_rows_.size() + words);
    ++next_;
    return std::span(old_rows_).last(words);
}

void RowWindow::advance(const WriteRow& write, Work& work) {
    const std::int64_t width = shape_.width;
    const std::int64_t rows = next_ - top_;
    if (board_.height() != rows) {
        board_ = {};
        board_ = Bitmap(width, rows);
    }
    std::ranges::copy(old_rows_, board_.words().begin());

    Setup window = setup_;
    window.grid = {width, rows, shape_.wraps_y ? Edges::wrap : Edges::dead};
    window.memory -= std::min<std::uint64_t>(window.memory, board_.words().size_bytes());
    auto stepper = make_dense_stepper(Cells(std::exchange(board_, {})), window);
    work.report(written_);
    Work block; // Its generations are no news to `work`.
    stepper->advance_to(setup_.generation + generations_, block);
    Cells cells = stepper->cells();
    stepper.reset();
    board_ = std::move(cells).take_bitmap({0, 0, width, rows});

    for (const std::int64_t end = next_ - (next_ == end_ ? wrapped_rows_ : margin_); written_ < end;
         ++written_) {
        write(board_.row(written_ - top_));
    }
    const std::int64_t spent = std::max<std::int64_t>(0, written_ - margin_ - top_);
    old_rows_.erase(old_rows_.begin(), old_rows_.begin() + (spent * std::ssize(board_.row(0))));
    top_ += spent;
}

std::int64_t generations_per_pass(const Setup& setup, const Integer& left) {
    const Grid& grid = setup.grid;
    require(setup.rule, TwoStateRule::needs, "running a board a few rows at a time",
            "raise the `memory` option until the whole board fits");
    if (!has_straight_edges(grid)) {
        throw Error("only a board with dead or plainly wrapped edges can run a few rows at a time; "
                    "raise the `memory` option until the whole board fits");
    }
    constexpr std::int64_t fewest_rows = 4;
    check_memory(fmt::format("a window of {} rows of {} cells", fewest_rows, grid.width()),
                 shares_of_memory * Bitmap::bytes_needed(grid.width(), fewest_rows), setup.memory);
    constexpr std::int64_t rows_per_generation = 6; // So that a third of the work goes on margins.
    const std::int64_t most = std::max<std::int64_t>(1, rows_that_fit(setup) / rows_per_generation);
    return std::min<Integer>(left, most).to_int64();
}

void stream_board(const Setup& setup, std::int64_t generations, const ReadRow& read,
                  const WriteRow& write, Work& work) {
    constexpr std::int64_t rows_per_generation =
        64; // Beyond this the margins cost next to nothing.
    constexpr std::int64_t usual_words = 1 << 19;
    const auto words = static_cast<std::int64_t>(words_for(setup.grid.width()));
    const std::int64_t enough = std::max({std::int64_t{2}, rows_per_generation * generations,
                                          usual_words / std::max<std::int64_t>(words, 1)});
    RowWindow window(setup, board_shape_of(setup.grid), generations,
                     std::min(enough, rows_that_fit(setup) - (2 * generations)));
    while (!window.is_done()) {
        if (const std::optional<std::int64_t> y = window.wanted_row()) {
            read(*y, window.add_row());
        } else {
            window.advance(write, work);
        }
    }
}

} // namespace vivace::detail
