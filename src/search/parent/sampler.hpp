/// One step back, to a parent that looks as if it had evolved.
///
/// A SAT solver's parents are twice as dense as their children and unlike anything that the rule
/// makes, so they seldom have parents themselves. One that looks natural nearly always has. So the
/// rule is first run on a soup, to learn how common each 3 x 3 neighbourhood is. A random walk then
/// flips single cells, paying for rare neighbourhoods and for cells of the target that come out
/// wrong; the price of a wrong cell rises for as long as it stays wrong, which gets the walk out
/// of dead ends. It soon leaves about one cell in a hundred wrong. Each of those is mended by
/// solving a small window around it exactly, or failing that by walking again nearby. All of the
/// work is local, so it grows with the area and no faster.
#pragma once

#include <optional>

#include "search/parent/metropolis.hpp"
#include "search/parent/problem.hpp"

namespace vivace::detail::parent {

/// The price of each neighbourhood, indexed as a rule's table.
using Rarity = std::array<float, neighbourhood_count>;

Rarity learn_rarity(const sat::StepClauses& clauses, std::size_t generation);

struct StepBack {
    const Frame& frame;
    const sat::RuleClauses& clauses;
    const Rarity& rarity;
    const Board& target;
    /// Where the parent may have live cells.
    Box room;
};

/// Gives up after `patience` walks in a row that mend nothing.
std::optional<Board> sample_parent(const StepBack& step, int patience, Metropolis& chance);

} // namespace vivace::detail::parent
