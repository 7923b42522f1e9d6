#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <vivace/grid.hpp>
#include <vivace/integer.hpp>
#include <vivace/progress.hpp>
#include <vivace/random.hpp>
#include <vivace/rule.hpp>

namespace vivace {

struct StepOptions {
    Integer generations = 1;
    Rule rule{};
    Edges edges = Edges::dead;
    /// 0 means the cores that this process may use.
    int threads = 0;
    /// If it cancels, `step` throws `Cancelled` and the board is untouched.
    ProgressCallback progress{};
    /// Unless empty, a rule for each board of a stack, in place of `rule`.
    std::vector<Rule> rules{};
    /// Unless empty, `generations` + 1 places for each board in turn, where `step` puts the board's
    /// population at the start and after every generation.
    std::span<std::int64_t> populations{};
    /// Likewise, but `generations` places, for the number of cells that each generation changes.
    std::span<std::int64_t> activity{};
    /// Each board of a stack has random numbers of its own.
    RandomUpdates random{};
    /// The boards' generation so far. With it, a call under the same seed continues an earlier one.
    Integer start{};
};

/// A matrix of bools or integers in the caller's memory. Strides count elements and may be
/// negative: cell (row, column) is `data[row * row_stride + column * column_stride]`.
template <std::integral Cell>
struct MatrixView {
    Cell* data = nullptr;
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::ptrdiff_t row_stride = static_cast<std::ptrdiff_t>(columns);
    std::ptrdiff_t column_stride = 1;
};

/// Separate boards of one size, each `board_stride` elements after the one before.
template <std::integral Cell>
struct StackView {
    MatrixView<Cell> first{};
    std::size_t boards = 0;
    std::ptrdiff_t board_stride = static_cast<std::ptrdiff_t>(first.rows * first.columns);
};

namespace detail {
/// A `MatrixView` without its type; strides count bytes.
struct RawMatrix {
    void* data;
    std::size_t rows;
    std::size_t columns;
    std::ptrdiff_t row_stride;
    std::ptrdiff_t column_stride;
    std::size_t cell_size;
    bool is_signed;
    /// Then any byte but 0 is alive, as in NumPy.
    bool is_bool = false;
};

struct RawStack {
    RawMatrix first;
    std::size_t count = 1;
    std::ptrdiff_t board_stride = 0;
};

template <std::integral Cell>
RawStack erase_type(const StackView<Cell>& stack) {
    using Plain = std::remove_const_t<Cell>;
    constexpr auto size = static_cast<std::ptrdiff_t>(sizeof(Cell));
    const MatrixView<Cell>& view = stack.first;
    return {{const_cast<Plain*>(view.data), view.rows, view.columns, view.row_stride * size,
             view.column_stride * size, sizeof(Cell), std::is_signed_v<Cell>,
             std::is_same_v<Plain, bool>},
            stack.boards,
            stack.board_stride * size};
}

template <std::integral Cell>
RawStack erase_type(const MatrixView<Cell>& view) {
    return erase_type(StackView<Cell>{view, 1});
}

/// Only reads `boards`, unless `out` is the same memory.
void step(const RawStack& boards, const RawStack& out, const StepOptions& options);
std::vector<std::uint8_t> trajectory(const RawStack& boards, const StepOptions& options,
                                     std::int64_t every);

template <class Cell>
concept Writable = std::integral<Cell> && (!std::is_const_v<Cell>);
} // namespace detail

/// Replaces `board`, in place, by its next generation (or by a later one).
///
/// Throws `Error`, and leaves the board untouched, on ragged rows, a value that is no state of the
/// rule, a negative count or a B0 rule.
void step(std::vector<std::vector<int>>& board, const StepOptions& options = {});

template <detail::Writable Cell>
void step(const MatrixView<Cell>& board, const StepOptions& options = {}) {
    detail::step(detail::erase_type(board), detail::erase_type(board), options);
}

template <detail::Writable Cell>
void step(const StackView<Cell>& boards, const StepOptions& options = {}) {
    detail::step(detail::erase_type(boards), detail::erase_type(boards), options);
}

/// Leaves `board` as it is, and puts the result in `out`, which takes its shape.
void step(const std::vector<std::vector<int>>& board, std::vector<std::vector<int>>& out,
          const StepOptions& options = {});

/// Likewise, where `out` has that shape already.
template <std::integral Cell, detail::Writable Out>
void step(const MatrixView<Cell>& board, const MatrixView<Out>& out,
          const StepOptions& options = {}) {
    detail::step(detail::erase_type(board), detail::erase_type(out), options);
}

template <std::integral Cell, detail::Writable Out>
void step(const StackView<Cell>& boards, const StackView<Out>& out,
          const StepOptions& options = {}) {
    detail::step(detail::erase_type(boards), detail::erase_type(out), options);
}

/// The board at generations 0, `every`, 2 * `every` and so on, as far as `options.generations`.
std::vector<std::vector<std::vector<int>>> trajectory(const std::vector<std::vector<int>>& board,
                                                      const StepOptions& options,
                                                      std::int64_t every = 1);

/// The same frames, at a byte for each cell, row after row and frame after frame.
template <std::integral Cell>
std::vector<std::uint8_t> trajectory(const MatrixView<Cell>& board, const StepOptions& options,
                                     std::int64_t every = 1) {
    return detail::trajectory(detail::erase_type(board), options, every);
}

/// All the frames of each board in turn.
template <std::integral Cell>
std::vector<std::uint8_t> trajectory(const StackView<Cell>& boards, const StepOptions& options,
                                     std::int64_t every = 1) {
    return detail::trajectory(detail::erase_type(boards), options, every);
}

/// Advances a board that need not fit in memory, holding about four rows for each generation.
/// `read` fills an empty vector with the next row, or returns false after the last; `write` gets
/// the new rows in order. The edges must be dead. Progress counts rows, of a total of 0.
void step_rows(const std::function<bool(std::vector<int>& row)>& read,
               const std::function<void(const std::vector<int>& row)>& write,
               const StepOptions& options = {});

/// Likewise, for a source that gives any of its `height` rows on request, as wrapped edges need.
void step_rows(std::int64_t height,
               const std::function<void(std::int64_t y, std::vector<int>& row)>& read,
               const std::function<void(const std::vector<int>& row)>& write,
               const StepOptions& options = {});

} // namespace vivace
