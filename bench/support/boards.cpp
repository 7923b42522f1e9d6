#include "support/boards.hpp"

#include <algorithm>
#include <random>

#include "pattern/cells.hpp"

namespace vivace::bench {

Pattern random_board(const Grid& grid, const Rule& rule) {
    std::mt19937_64 random(1);
    detail::Bitmap bits(grid.width(), grid.height());
    for (std::int64_t y = 0; y < grid.height(); ++y) {
        std::ranges::generate(bits.row(y), std::ref(random));
        bits.row(y).back() &= detail::low_bits(((grid.width() - 1) % detail::word_bits) + 1);
    }
    Pattern board;
    board.set_rule(rule);
    board.set_grid(grid);
    detail::PatternAccess::set_cells(board, detail::Cells(std::move(bits)));
    return board;
}

Pattern unshared(const Pattern& board) {
    const Rect whole{0, 0, board.grid().width(), board.grid().height()};
    Pattern copy = board;
    detail::PatternAccess::set_cells(
        copy, detail::Cells(detail::PatternAccess::cells(board).share_bitmap(whole)->clone()));
    return copy;
}

} // namespace vivace::bench
