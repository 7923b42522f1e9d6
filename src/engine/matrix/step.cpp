// One generation streams through the matrix a few rows at a time, after a pass that only checks the
// cells, so that an error changes nothing. More generations pack the board and run an engine.
#include <vivace/step.hpp>

#include <algorithm>
#include <atomic>
#include <deque>

#include "core/system/machine.hpp"
#include "core/system/team.hpp"
#include "engine/dense/line_layout.hpp"
#include "engine/dense/row_stream.hpp"
#include "engine/matrix/matrix.hpp"
#include "engine/matrix/packed_run.hpp"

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
bool step_once(const Matrix& matrix, const Circuit& circuit, const StepOptions& options) {
    const bool wraps = options.edges == Edges::wrap;
    const int threads = threads_for_one_generation(matrix, options.threads);
    if (threads == 1) {
        if (!rows_are_binary(matrix, 0, matrix.height())) {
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

void step_matrix(const Matrix& given, const StepOptions& options) {
    check_options(options);
    if (given.empty()) {
        return;
    }
    const CompiledRule rule{TwoStateRule(options.rule)};
    const Matrix matrix = rule.kind() == Circuit::Kind::table ? given : given.in_memory_order();
    const bool once = options.generations == 1;
    if (once ? !step_once(matrix, rule.from(false), options)
             : !rows_are_binary(matrix, 0, matrix.height())) {
        given.check_cells();
    }
    if (options.generations > 1) {
        Universe universe = universe_of(matrix.packed(), options, options.threads);
        if (!universe.advance(options.generations, options.progress)) {
            throw_cancelled();
        }
        matrix.assign(board_of(std::move(universe)));
    }
}

} // namespace

void step(const RawMatrix& board, const StepOptions& options) {
    step_matrix(Matrix(board), options);
}

} // namespace detail

void step(std::vector<std::vector<int>>& board, const StepOptions& options) {
    detail::step_matrix(detail::Matrix(board), options);
}

} // namespace vivace
