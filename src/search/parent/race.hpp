/// The methods of going back, side by side.
///
/// The whole formula decides any problem in the end, but two steps on a busy board can take it
/// hours. Going back a step at a time through natural parents (sampler.hpp) takes seconds there,
/// but can prove nothing. So they take turns, in rounds of growing length; with more threads the
/// formula has one to itself, and each of the others steps back from a seed of its own. Lengths
/// are counted in work and not in time, so one thread always gives the same answer. Under a time
/// limit, annealing for the nearest miss has a turn too.
#pragma once

#include <optional>

#include "search/parent/problem.hpp"
#include "search/sat/watch.hpp"

namespace vivace::detail::parent {

struct Effort {
    /// Nothing means until it is decided.
    std::optional<int> rounds;
    bool wants_near_miss = false;
    int threads = 1;
};

struct Verdict {
    sat::Answer answer = sat::Answer::undecided;
    /// The parent, or else the nearest miss if one was wanted.
    std::optional<Board> board;
};

Verdict race_methods(const Problem& problem, const Effort& effort, sat::Watch& watch);

} // namespace vivace::detail::parent
