/// The question that every method of going back is given: cells on a finite frame.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pattern/shape.hpp"
#include "search/sat/rule_clauses.hpp"

namespace vivace::detail::parent {

/// A byte for each cell of a frame, in reading order, and one more that stays dead.
using Board = std::vector<std::uint8_t>;
using CellIndex = std::int32_t;

/// A board's cells by number, with who neighbours whom, so that no method need know its edges.
class Frame {
public:
    /// A cell's place in the neighbourhood of `cell`, as a bit of the rule table's index.
    struct Influence {
        CellIndex cell;
        std::uint16_t bit;
    };

    explicit Frame(const Grid& grid);

    const Grid& grid() const { return grid_; }
    CellIndex size() const { return static_cast<CellIndex>(neighbours_.size()); }
    Board blank() const { return Board(neighbours_.size() + 1); }
    Point place(CellIndex cell) const { return {cell % grid_.width(), cell / grid_.width()}; }

    std::span<const Influence> influences(CellIndex cell) const { return influences_[cell]; }

    /// Requires that `cell` becomes `next`, given a literal for each entry of a `Board`.
    void require(sat::Solver& solver, const sat::RuleClauses& clauses,
                 std::span<const sat::Literal> cells, CellIndex cell, sat::Literal next) const;

private:
    Grid grid_;
    /// In reading order. `size()` stands for beyond a dead edge.
    std::vector<std::array<CellIndex, 9>> neighbours_;
    std::vector<std::vector<Influence>> influences_;
};

inline sat::Literal literal_of(bool alive) {
    return alive ? sat::always : sat::never;
}

struct Problem {
    Frame frame;
    const sat::StepClauses& clauses;
    Board target;
    /// For each generation from the parent's, 0, to the target's, where cells can be alive.
    std::vector<Box> reach;
    /// Whether cells beyond a generation's reach are ignored, where otherwise they must be dead.
    bool is_open = false;
    /// Where the target's cells lie.
    Box bounds{};

    std::size_t steps() const { return reach.size() - 1; }
};

} // namespace vivace::detail::parent
