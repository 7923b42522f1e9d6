#include "search/parent/problem.hpp"

namespace vivace::detail::parent {

Frame::Frame(const Grid& grid)
    : grid_(grid), neighbours_(grid.width() * grid.height()), influences_(neighbours_.size()) {
    for (CellIndex cell = 0; cell < size(); ++cell) {
        const auto [x, y] = place(cell);
        for (int i = 0; i < 9; ++i) {
            const std::optional<Point> other = resolve(grid, {x + (i % 3) - 1, y + (i / 3) - 1});
            neighbours_[cell][i] =
                other ? static_cast<CellIndex>((other->y * grid.width()) + other->x) : size();
            if (other) {
                influences_[neighbours_[cell][i]].push_back(
                    {cell, static_cast<std::uint16_t>(1U << (8 - i))});
            }
        }
    }
}

void Frame::require(sat::Solver& solver, const sat::RuleClauses& clauses,
                    std::span<const sat::Literal> cells, CellIndex cell, sat::Literal next) const {
    sat::Neighbourhood around;
    for (std::size_t i = 0; i < around.size(); ++i) {
        around[i] = cells[neighbours_[cell][i]];
    }
    clauses.require(solver, around, next);
}

} // namespace vivace::detail::parent
