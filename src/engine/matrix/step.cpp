// The core job, from the top: check the options, check the cells, and stream the rows through the
// kernel, a few at a time and in place. An error therefore changes nothing. Whatever is more than
// one generation of one board goes to stack.hpp, and does not come back.
#include <vivace/step.hpp>

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "core/text/advice.hpp"
#include "engine/dense/row_stream.hpp"
#include "engine/matrix/flat_board.hpp"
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

void copy_surroundings(RowBand& band, const Matrix& matrix, bool wraps) {
    const std::int64_t height = matrix.height();
    band.copy_surroundings([&](std::int64_t y, std::vector<Word>& copy) {
        if (wraps || (y >= 0 && y < height)) {
            copy.resize(words_for(matrix.width()));
            matrix.pack((y + height) % height, copy.data());
        }
    });
}

void step_band(RowBand& band, const Matrix& matrix, const Circuit& circuit, bool wraps) {
    band.step(
        circuit, [&](std::int64_t y, Word* row) { matrix.pack(y, row); },
        [&](std::int64_t /*y*/, const Word* row) { return ends_of(row, matrix.width(), wraps); },
        [&](std::int64_t y, const Word* row) { matrix.unpack(y, row); });
}

int threads_for_one_generation(const Matrix& matrix, int requested) {
    constexpr std::int64_t cells_per_thread = 1 << 21; // Far more work than starting a thread.
    constexpr std::int64_t rows_per_thread = 64;
    const std::int64_t useful = std::min(matrix.width() * matrix.height() / cells_per_thread,
                                         matrix.height() / rows_per_thread);
    return useful < 2
               ? 1
               : static_cast<int>(std::min<std::int64_t>(useful, resolve_threads(requested)));
}

void step_once(const Matrix& given, const Circuit& circuit, const StepOptions& options) {
    const Matrix matrix =
        circuit.kind == Circuit::Kind::table ? given : given.in_memory_order(given);
    const bool wraps = options.edges == Edges::wrap;
    const int threads = threads_for_one_generation(matrix, options.threads);
    if (threads == 1) {
        // Short rows would cost more to check one by one than to step.
        const bool is_one_row = given.width() <= word_bits && given.contiguous_bytes();
        if (!(is_one_row ? given.as_one_row(1).is_binary(0)
                         : rows_are_binary(matrix, 0, matrix.height()))) {
            given.check_cells(2);
        }
        RowBand band(matrix.width(), matrix.height(), 0, 1);
        copy_surroundings(band, matrix, wraps);
        step_band(band, matrix, circuit, wraps);
        return;
    }
    Team team(threads);
    std::deque<RowBand> bands;
    for (int member = 0; member < team.size(); ++member) {
        bands.emplace_back(matrix.width(), matrix.height(), member, team.size());
    }
    team.run([&](int member) {
        if (!rows_are_binary(matrix, bands[member].first(), bands[member].end())) {
            given.check_cells(2);
        }
        copy_surroundings(bands[member], matrix, wraps);
    });
    team.run([&](int member) { step_band(bands[member], matrix, circuit, wraps); });
}

void step_in_place(const Stack& boards, const StepOptions& options) {
    // The few rows that streaming holds would be more than the whole of such a board, packed.
    const auto [breadth, length] = std::minmax({boards.first.width(), boards.first.height()});
    const bool is_a_few_lines = breadth <= 4 && length >= 1 << 20;
    // So many short rows would cost far more to pack than to step.
    const bool is_narrow = boards.first.height() >= 256 && boards.first.width() <= 4 * word_bits &&
                           FlatBoard::suits(boards.first, 1);
    if (boards.count != 1 || breadth == 0 || is_a_few_lines || is_narrow ||
        options.generations != 1 || !TwoStateRule::takes(options.rule) || !options.rules.empty() ||
        is_counted(options) || options.random.is_random()) {
        step_stack(boards, boards, options, {options.generations});
        return;
    }
    step_once(boards.first, CompiledRule(TwoStateRule(options.rule)).from(false), options);
}

std::string shape_text(const RawStack& stack) {
    return fmt::format("{} x {} x {}", stack.count, stack.first.rows, stack.first.columns);
}

} // namespace

void step(const RawStack& boards, const RawStack& out, const StepOptions& options) try {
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
        step_stack(Stack::of(boards), Stack::of(out), options, {options.generations});
    }
} catch (const MemoryError&) {
    rethrow_worded({}); // It has no option for the memory or the engine.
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

} // namespace vivace
