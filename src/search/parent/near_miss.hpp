/// The parent that comes nearest, by simulated annealing on the number of wrong cells.
///
/// Every generation is kept as the neighbourhood of each cell. Flipping a cell of the first passes
/// only the changes on to the next, so a trial costs its light cone at most, and mostly far less.
#pragma once

#include "search/parent/metropolis.hpp"
#include "search/parent/problem.hpp"

namespace vivace::detail::parent {

class NearMiss {
public:
    /// For a problem in which every cell is in reach. It starts from the empty board.
    explicit NearMiss(const Problem& problem);

    /// Heats the board and cools it again, in so many trials.
    void anneal(std::int64_t trials);

    const Board& best() const { return best_; }
    std::int64_t wrong_cells() const { return fewest_; }

private:
    void flip(CellIndex cell);

    const Problem& problem_;
    Metropolis chance_{0};
    std::vector<Board> boards_;
    std::vector<std::vector<std::uint16_t>> seen_;
    std::vector<CellIndex> changed_;
    std::vector<CellIndex> changing_;
    std::int64_t wrong_;
    Board best_;
    std::int64_t fewest_;
};

} // namespace vivace::detail::parent
