/// Advances a board that is never in memory: its rows pass through a window.
///
/// The window is a block of rows with a margin of k rows above and below. The dense engine runs it
/// for k generations, as a board of its own. Each generation spoils one more row of each margin, so
/// the block comes out right. Then the window moves down by a block, keeping the old rows that it
/// needs again. At a dead edge it needs no margin; on a torus, the rows from the far edge are read
/// twice.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/dense/sliced/slicing_plan.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

// Rows are as in a `Bitmap`.
using ReadRow = std::function<void(std::int64_t y, std::span<Word> row)>;
using WriteRow = std::function<void(std::span<const Word> row)>;

class RowWindow {
public:
    /// `board` stands for `setup.grid`, and may be higher than any grid.
    RowWindow(Setup setup, const BoardShape& board, const Integer& generations,
              std::int64_t block_rows);

    /// The row of the board to add next; nothing when it is time to `advance`, or the end.
    std::optional<std::int64_t> wanted_row() const;
    /// Where that row goes.
    std::span<Word> add_row();
    /// Says that a board with dead edges is lower than was said, and has no more rows.
    void end_board() { end_ = next_; }

    /// Writes the block's rows, `generations` later. It reports the rows written to `work`.
    void advance(const WriteRow& write, Work& work);
    bool is_done() const { return written_ == end_ - wrapped_rows_; }

private:
    Setup setup_;
    BoardShape shape_;
    Integer generations_;
    std::int64_t margin_;
    std::int64_t block_rows_;
    /// How many rows beyond each edge stand for those at the far edge.
    std::int64_t wrapped_rows_ = 0;
    /// `old_rows_` holds the rows from `top_` up to `next_`, and the last to come is before `end_`.
    std::int64_t top_;
    std::int64_t next_;
    std::int64_t end_;
    std::int64_t written_ = 0;
    std::vector<Word> old_rows_;
    Bitmap board_; // Kept from block to block, for its memory.
};

/// How many of the generations `left` one pass over the board can make within `setup.memory`.
/// Throws `MemoryError` if not even a few rows fit, and `Error` unless the edges are straight.
std::int64_t generations_per_pass(const Setup& setup, const Integer& left);

/// One such pass. It writes the rows in order, and reads them in order too, except that on a torus
/// the last few come first and the first few come again.
void stream_board(const Setup& setup, std::int64_t generations, const ReadRow& read,
                  const WriteRow& write, Work& work);

} // namespace vivace::detail
