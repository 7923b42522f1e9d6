#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <vector>

#include <vivace/grid.hpp>
#include <vivace/integer.hpp>
#include <vivace/progress.hpp>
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
};

template <std::integral Cell>
RawMatrix erase_type(const MatrixView<Cell>& view) {
    constexpr auto size = static_cast<std::ptrdiff_t>(sizeof(Cell));
    return {view.data,
            view.rows,
            view.columns,
            view.row_stride * size,
            view.column_stride * size,
            sizeof(Cell),
            std::is_signed_v<Cell>};
}

void step(const RawMatrix& board, const StepOptions& options);
} // namespace detail

/// Replaces `board`, in place, by its next generation (or by a later one).
///
/// Throws `Error`, and leaves the board untouched, on ragged rows, a value other than 0 and 1, a
/// negative count or a B0 rule.
void step(std::vector<std::vector<int>>& board, const StepOptions& options = {});

template <std::integral Cell>
void step(const MatrixView<Cell>& board, const StepOptions& options = {}) {
    detail::step(detail::erase_type(board), options);
}

} // namespace vivace
