/// A periodic pattern in a box, as a formula.
///
/// There is a variable for each cell of each generation but the last, which is the first one
/// shifted; cells that a symmetry exchanges share theirs. The rule holds in the box and in the ring
/// of dead cells around it. For each prime that divides the period, some cell must differ that
/// much earlier. Of the places where a pattern could lie, only the one against the top and left of
/// the box is allowed, which shortens a proof that there is none.
#pragma once

#include <optional>

#include "pattern/shape.hpp"
#include "search/objects/symmetry.hpp"
#include "search/sat/rule_clauses.hpp"

namespace vivace::detail::object_search {

struct Wanted {
    std::int64_t period = 1;
    Point move{};
    std::optional<std::int64_t> max_population{};
    /// Whether the background flashes, so that only an even number of generations is a period.
    bool flashes = false;
};

/// One of 2^`bits` parts of a search, which differ in the cells at the centre of the box.
struct Share {
    int bits = 0;
    unsigned number = 0;
};

class Formula {
public:
    Formula(SymmetricBox box, const Wanted& wanted, const sat::StepClauses& clauses, Share share);

    const SymmetricBox& box() const { return box_; }
    sat::Answer solve(std::int64_t conflicts);
    /// After `yes`: the first generation, which is then ruled out.
    Shape take_solution();

private:
    sat::Literal at(std::int64_t generation, Point cell) const;
    void make_variables();
    void require_rule(std::int64_t generation, std::int64_t y);
    void require_true_period();
    void require_contact();
    void limit_population(std::int64_t most);
    void restrict_to(Share share);

    SymmetricBox box_;
    Wanted wanted_;
    const sat::StepClauses& clauses_;
    sat::Solver solver_;
    std::vector<Point> cells_;
    std::vector<sat::Literal> literals_;
    /// The rule's clauses are written by `solve`, which can be stopped and called again.
    std::int64_t rows_written_ = 0;
};

} // namespace vivace::detail::object_search
