/// The boards that a solution is tried on. They are the same on every run and every machine.
#pragma once

#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "teach/lesson.hpp"

namespace vivace::teach {

/// LeetCode promises no more rows or columns than this.
constexpr int promised_side = 25;
/// The suite has every board of at most this many cells.
constexpr int small_area = 9;

inline int rows_of(const Board& board) {
    return static_cast<int>(board.size());
}

inline int columns_of(const Board& board) {
    return static_cast<int>(board[0].size());
}

/// Its cells, and then its live cells: what makes one board smaller than another.
std::pair<int, int> size_of(const Board& board);
void sort_by_size(std::vector<Board>& boards);

Board random_board(int rows, int columns, unsigned percent_alive, std::mt19937& random);
/// Every board of every shape with from `least` to `most` cells, the smallest first.
std::vector<Board> every_board(int least, int most);

/// The smallest first, but those within LeetCode's limits before the others.
std::vector<Board> suite();
/// Fewer, but enough to tell mistakes apart: every neighbourhood, on boards of many shapes.
std::vector<Board> probes();
/// What `board` can be cut down to in one step, the smallest first.
std::vector<Board> reductions(const Board& board);
/// Smaller boards that no cut of `board` may lead to, the smallest first: all those just past the
/// suite's small ones, and random ones of every shape that is about as narrow or as low.
std::vector<Board> rivals(const Board& board);

} // namespace vivace::teach
