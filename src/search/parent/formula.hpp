#pragma once

#include <algorithm>

#include "core/work.hpp"
#include "search/parent/problem.hpp"

namespace vivace::detail::parent {

/// A problem's first generations as one formula. It is the one method that can prove that there
/// is no parent, and the quickest for a single step on a small board.
class Formula {
public:
    /// Asks for generation `steps` to be `target`.
    Formula(const Problem& problem, std::size_t steps, const Board& target) {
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

    sat::Answer solve(std::int64_t conflicts) { return solver_.solve(conflicts); }
    /// After `yes`.
    Board parent() const {
        Board board(first_.size());
        std::ranges::transform(first_, board.begin(),
                               [&](sat::Literal cell) { return solver_.value(cell); });
        return board;
    }

private:
    sat::Solver solver_;
    std::vector<sat::Literal> first_;
};

} // namespace vivace::detail::parent
