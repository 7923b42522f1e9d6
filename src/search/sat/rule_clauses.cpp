#include "search/sat/rule_clauses.hpp"

#include <algorithm>
#include <bit>

namespace vivace::detail::sat {

RuleClauses::RuleClauses(const Transition& transition)
    : transition_(transition), conditions_{cover(~transition), cover(transition)} {}

std::vector<RuleClauses::Condition> RuleClauses::cover(const Transition& wanted) {
    constexpr unsigned all = neighbourhood_count - 1;
    // implies[named][alive]: whether every neighbourhood of that condition is wanted.
    std::vector<Transition> implies(neighbourhood_count);
    implies[all] = wanted;
    for (unsigned named = all; named-- > 0;) {
        const unsigned open = 1U << std::countr_one(named);
        implies[named] = implies[named | open] & (implies[named | open] >> open);
    }

    struct Candidate {
        Condition condition;
        Transition covers;
    };
    std::vector<Candidate> shortest;
    Transition once;
    Transition twice;
    for (unsigned named = 0; named <= all; ++named) {
        for (unsigned alive = 0; alive <= named; ++alive) {
            bool is_shortest = (alive & ~named) == 0 && implies[named][alive];
            for (unsigned bit = 1; is_shortest && bit <= named; bit *= 2) {
                is_shortest = (named & bit) == 0 || !implies[named & ~bit][alive & ~bit];
            }
            if (is_shortest) {
                Candidate& found = shortest.emplace_back(Candidate{{named, alive}, {}});
                for (unsigned cells = 0; cells <= all; ++cells) {
                    found.covers[cells] = (cells & named) == alive;
                }
                twice |= once & found.covers;
                once |= found.covers;
            }
        }
    }

    std::vector<Condition> chosen;
    Transition left = wanted;
    const auto choose = [&](const Candidate& candidate) {
        chosen.push_back(candidate.condition);
        left &= ~candidate.covers;
    };
    for (const Candidate& candidate : shortest) {
        if ((candidate.covers & ~twice).any()) {
            choose(candidate);
        }
    }
    while (left.any()) {
        choose(*std::ranges::max_element(
            shortest, {}, [&](const Candidate& one) { return (one.covers & left).count(); }));
    }
    return chosen;
}

void RuleClauses::require(Solver& solver, const Neighbourhood& cells, Literal next) const {
    Condition fixed;
    for (unsigned i = 0; i < cells.size(); ++i) {
        const unsigned bit = 1U << (cells.size() - 1 - i);
        fixed.named |= cells[i] == always || cells[i] == never ? bit : 0;
        fixed.alive |= cells[i] == always ? bit : 0;
    }
    for (const bool lives : {false, true}) {
        const Literal outcome = lives ? next : -next;
        if (outcome == always) {
            continue;
        }
        for (const auto& [named, alive] : conditions_[lives ? 1 : 0]) {
            if (((alive ^ fixed.alive) & named & fixed.named) != 0) {
                continue;
            }
            std::array<Literal, 10> clause{outcome};
            std::size_t size = 1;
            for (unsigned rest = named & ~fixed.named; rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                const Literal cell = cells[cells.size() - 1 - bit];
                clause[size++] = ((alive >> bit) & 1U) != 0 ? -cell : cell;
            }
            solver.add(std::span(clause).first(size));
        }
    }
}

} // namespace vivace::detail::sat
