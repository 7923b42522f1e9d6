#include "search/parent/formula.hpp"

#include <algorithm>

#include "core/work.hpp"

namespace vivace::detail::parent {

Formula::Formula(const Problem& problem, std::size_t steps, const Board& target) {
    const Frame& frame = problem.frame;
    std::vector<sat::Literal> later(target.size());
    std::ranges::transform(target, later.begin(), literal_of);
    for (std::size_t generation = steps; generation-- > 0;) {
        std::vector<sat::Literal> earlier(target.size(), sat::never);
        for (CellIndex cell = 0; cell < frame.size(); ++cell) {
            if (problem.reach[generation].contains(frame.place(cell))) {
                earlier[cell] = solver_.fresh();
            }
        }
        for (CellIndex cell = 0; cell < frame.size(); ++cell) {
            check_limits();
            if (!problem.is_open || problem.reach[generation + 1].contains(frame.place(cell))) {
                frame.require(solver_, problem.clauses.from(generation), earlier, cell,
                              later[cell]);
            }
        }
        later = std::move(earlier);
    }
    first_ = std::move(later);
}

sat::Answer Formula::solve(std::int64_t conflicts) {
    return solver_.solve(conflicts);
}

Board Formula::parent() const {
    Board board(first_.size());
    std::ranges::transform(first_, board.begin(),
                           [&](sat::Literal cell) { return solver_.value(cell); });
    return board;
}

} // namespace vivace::detail::parent
