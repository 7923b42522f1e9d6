#pragma once

#include "search/parent/problem.hpp"

namespace vivace::detail::parent {

/// A problem's first generations as one formula. It is the one method that can prove that there
/// is no parent, and the quickest for a single step on a small board.
class Formula {
public:
    /// Asks for generation `steps` to be `target`.
    Formula(const Problem& problem, std::size_t steps, const Board& target);

    sat::Answer solve(std::int64_t conflicts);
    /// After `yes`.
    Board parent() const;

private:
    sat::Solver solver_;
    std::vector<sat::Literal> first_;
};

} // namespace vivace::detail::parent
