/// A rule as clauses over a neighbourhood and the cell that comes of it, with no further variable.
///
/// A clause says "if these neighbours are alive and those dead, the cell lives" (or dies). All
/// the conditions that cannot be shortened are found from the rule's table, and then a small set
/// of them that covers it: those that alone cover some entry, then greedily. For Life that gives
/// the 190 clauses of Knuth's exercise 7.2.2.2-65a.
#pragma once

#include <array>
#include <vector>

#include "core/rule/two_state.hpp"
#include "search/sat/solver.hpp"

namespace vivace::detail::sat {

/// In reading order.
using Neighbourhood = std::array<Literal, 9>;

class RuleClauses {
public:
    explicit RuleClauses(const Transition& transition);

    const Transition& transition() const { return transition_; }
    std::size_t size() const { return conditions_[0].size() + conditions_[1].size(); }
    /// Requires that `next` is what comes of `cells`.
    void require(Solver& solver, const Neighbourhood& cells, Literal next) const;

private:
    /// The neighbourhoods that agree with `alive` on the bits of `named`.
    struct Condition {
        unsigned named = 0;
        unsigned alive = 0;
    };

    static std::vector<Condition> cover(const Transition& wanted);

    Transition transition_;
    /// For death, and for life.
    std::array<std::vector<Condition>, 2> conditions_;
};

/// The clauses for each generation of a run, which differ where a background flashes.
class StepClauses {
public:
    StepClauses(const TwoStateRule& rule, bool starts_odd)
        : by_parity_{RuleClauses(rule.transition(starts_odd)),
                     RuleClauses(rule.transition(!starts_odd))} {}

    const RuleClauses& from(std::size_t generation) const { return by_parity_[generation % 2]; }

private:
    std::array<RuleClauses, 2> by_parity_;
};

} // namespace vivace::detail::sat
