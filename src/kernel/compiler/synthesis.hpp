/// Finds a short list of gates for any rule.
///
/// Every signal is known by its truth table over the 512 neighbourhoods, and one routine does the
/// building: given where a signal must be set and where clear, it looks for one that exists, then
/// for one gate over two that exist. Failing that, it splits the task by the signal that best parts
/// the set cases from the clear ones, so that each half leaves more to chance. The sums of the
/// triples and of all nine cells are on offer from the start, so a rule that is near a Life-like
/// one costs little more than that.
///
/// Then it improves the network, for as long as it is asked to. It picks a gate, finds the
/// neighbourhoods in which that gate matters to the result, and builds it anew for those alone from
/// the rest of the network. Changes that cost nothing are kept too: they open the way to savings.
#pragma once

#include "core/rule/two_state.hpp"
#include "kernel/compiler/gate_list.hpp"

namespace vivace::detail {

/// The triples are the rows of `transition`, from the top. Each of the `rounds` takes a few
/// microseconds, and the same arguments always give the same list.
GateList synthesise(const Transition& transition, int rounds, bool three_inputs = false);

} // namespace vivace::detail
