// One generation of one board, in place, streams through it a few rows at a time, after a pass that
// only checks the cells, so that an error changes nothing. Everything else is a stack (stack.hpp),
// and so is a tall array of short rows.
#include <vivace/step.hpp>

#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "engine/dense/row_stream.hpp"
#include "engine/dense/sliced/line_layout.hpp"
#include "engine/matrix/flat_board.hpp"
#include "engine/matrix/matrix.hpp"
#include "engine/matrix/stack.hpp"

namespace vivace {
namespace detail {
namespace {

/// From the last row up, so that the first rows are still in the cache when stepping starts.
bool rows_are_binary(const Matrix& matrix, std::int64_t first, std::int64_t end) {
    for (std::int64_t y = end - 1; y >= first; --y) {
        if (!matrix.is_binary(y)) {
            return false;
        }
    }
    return true;
}

/// A run of rows, with copies of the rows just outside it, which may change before it needs them.
class MatrixBand {
public:
    MatrixBand(const Matrix& matrix, std::int64_t first, std::int64_t end, bool wraps)
        : matrix_(&matrix), first_(first), end_(end), wraps_(wraps), stream_(matrix.width()),
          above_(copy_of_row(first - 1)), below_(copy_of_row(end)) {}

    void step(const Circuit& circuit) {
        const std::int64_t width = matrix_->width();
        stream_.run(
            circuit, first_, end_,
            [&](std::int64_t y, Word* row) {
                if (y >= first_ && y < end_) {
                    matrix_->pack(y, row);
                } else if (const auto& outside = y < first_ ? above_ : below_; outside.empty()) {
                    std::fill_n(row, words_for(width), 0);
                } else {
                    std::ranges::copy(outside, row);
                }
                return ends_of(row, width, wraps_);
            },
            [&](std::int64_t y, const Word* row) { matrix_->unpack(y, row); });
    }

private:
    /// Empty beyond a dead edge.
    std::vector<Word> copy_of_row(std::int64_t y) const {
        const std::int64_t height = matrix_->height();
        if (!wraps_ && (y < 0 || y == height)) {
            return {};
        }
        std::vector<Word> row(words_for(matrix_->width()));
        matrix_->pack((y + height) % height, row.data());
        return row;
    }

    const Matrix* matrix_;
    std::int64_t first_;
    std::int64_t end_;
    bool wraps_;
    RowStream stream_;
    std::vector<Word> above_;
    std::vector<Word> below_;
};

int threads_for_one_generation(const Matrix& matrix, int requested) {
    constexpr std::int64_t cells_per_thread = 1 << 21; // Far more work than starting a thread.
    constexpr std::int64_t rows_per_thread = 64;
    const std::int64_t useful = std::min(matrix.width() * matrix.height() / cells_per_thread,
                                         matrix.height() / rows_per_thread);
    return useful < 2
               ? 1
               : static_cast<int>(std::min<std::int64_t>(useful, resolve_threads(requested)));
}

/// Returns false, having changed nothing, if a cell is neither 0 nor 1.
bool step_once(const Matrix& given, const Circuit& circuit, const StepOptions& options) {
    const Matrix matrix =
        circuit.kind == Circuit::Kind::table ? given : given.in_memory_order(given);
    const bool wraps = options.edges == Edges::wrap;
    const int threads = threads_for_one_generation(matrix, options.threads);
    if (threads == 1) {
        // Short rows would cost more to check one by one than to step.
        const bool is_one_row = given.width() <= word_bits && given.contiguous_bytes();
        if (!(is_one_row ? given.as_one_row(1).is_binary(0)
                         : rows_are_binary(matrix, 0, matrix.height()))) {
            return false;
        }
        MatrixBand(matrix, 0, matrix.height(), wraps).step(circuit);
        return true;
    }
    Team team(threads);
    const Split rows(matrix.height(), team.size());
    std::atomic<bool> all_binary = true;
    team.run([&](int member) {
        if (!rows_are_binary(matrix, rows.start(member), rows.start(member + 1))) {
            all_binary = false;
        }
    });
    if (!all_binary) {
        return false;
    }
    std::deque<MatrixBand> bands;
    for (int member = 0; member < team.size(); ++member) {
        bands.emplace_back(matrix, rows.start(member), rows.start(member + 1), wraps);
    }
    team.run([&](int member) { bands[member].step(circuit); });
    return true;
}

void step_in_place(const Stack& boards, const StepOptions& options) {
    // The few rows that streaming holds would be more than the whole of such a board, packed.
    const auto [breadth, length] = std::minmax({boards.first.width(), boards.first.height()});
    const bool is_a_few_lines = breadth <= 4 && length >= 1 << 20;
    // So many short rows would cost far more to pack than to step.
    const bool is_narrow = boards.first.height() >= 256 && boards.first.width() <= 4 * word_bits &&
                           FlatBoard::suits(boards.first, 1);
    if (boards.count != 1 || breadth == 0 || is_a_few_lines || is_narrow ||
        options.generations != 1 || !options.rule.is_life_like() || !options.rules.empty() ||
        !options.populations.empty()) {
        step_stack(boards, boards, options);
        return;
    }
    if (!step_once(boards.first, CompiledRule(TwoStateRule(options.rule)).from(false), options)) {
        boards.first.check_cells(2);
    }
}

std::vector<std::uint8_t> frames_of(const Stack& boards, const StepOptions& options,
                                    std::int64_t every) {
    const auto rows = static_cast<std::size_t>(boards.first.height());
    const auto columns = static_cast<std::size_t>(boards.first.width());
    const Integer each = count_frames(options, every) * rows * columns;
    check_trajectory_fits(each * boards.count);
    std::vector<std::uint8_t> frames((each * boards.count).to_int64());
    const StackView<std::uint8_t> first_frames{
        {frames.data(), rows, columns}, boards.count, static_cast<std::ptrdiff_t>(each.to_int64())};
    record_trajectory(boards, Stack::of(erase_type(first_frames)),
                      static_cast<std::ptrdiff_t>(rows * columns), options, every);
    return frames;
}

std::string shape_text(const RawStack& stack) {
    return fmt::format("{} x {} x {}", stack.count, stack.first.rows, stack.first.columns);
}

} // namespace

void step(const RawStack& boards, const RawStack& out, const StepOptions& options) {
    check_options(options, boards.count);
    const RawMatrix& from = boards.first;
    const RawMatrix& to = out.first;
    if (out.count != boards.count || to.rows != from.rows || to.columns != from.columns) {
        throw Error(fmt::format("the `out` option has {} boards, rows and columns, but needs {}",
                                shape_text(out), shape_text(boards)));
    }
    check_no_overlap(out);
    if (to.data == from.data && to.row_stride == from.row_stride &&
        to.column_stride == from.column_stride && to.cell_size == from.cell_size &&
        out.board_stride == boards.board_stride) {
        step_in_place(Stack::of(boards), options);
    } else {
        step_stack(Stack::of(boards), Stack::of(out), options);
    }
}

std::vector<std::uint8_t> trajectory(const RawStack& boards, const StepOptions& options,
                                     std::int64_t every) {
    return frames_of(Stack::of(boards), options, every);
}

} // namespace detail

void step(std::vector<std::vector<int>>& board, const StepOptions& options) {
    const detail::Matrix matrix(board);
    detail::check_options(options, 1);
    detail::step_in_place({matrix}, options);
}

void step(const std::vector<std::vector<int>>& board, std::vector<std::vector<int>>& out,
          const StepOptions& options) {
    std::vector<std::vector<int>> later = board;
    step(later, options);
    out = std::move(later);
}

std::vector<std::vector<std::vector<int>>> trajectory(const std::vector<std::vector<int>>& board,
                                                      const StepOptions& options,
                                                      std::int64_t every) {
    std::vector<std::vector<int>> start = board;
    const detail::Matrix matrix(start);
    const Integer count = detail::count_frames(options, every);
    constexpr int vector_bytes = sizeof(std::vector<int>);
    const Integer row_bytes = vector_bytes + (matrix.width() * (sizeof(int) + 1));
    detail::check_trajectory_fits(count * (vector_bytes + (row_bytes * matrix.height())));
    const std::vector<std::uint8_t> cells = detail::frames_of({matrix}, options, every);
    std::vector frames(count.to_int64(), board);
    const std::uint8_t* next = cells.data();
    for (auto& frame : frames) {
        for (std::vector<int>& row : frame) {
            std::copy_n(next, row.size(), row.begin());
            next += row.size();
        }
    }
    return frames;
}

} // namespace vivace
