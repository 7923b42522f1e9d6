/// Gives each value of a gate list a register, or failing that a slot in memory.
///
/// The loop is written out three times over, so that a value has three places, which it takes in
/// turns. Then what is carried from step to step is never moved. Seen so, the three steps are a
/// circle, each value holds its place for an arc of it, and the arcs that have the most uses for
/// their length choose first.
#pragma once

#include <array>
#include <vector>

#include "kernel/compiler/gate_list.hpp"

namespace vivace::detail {

constexpr int turns = 3;

struct Places {
    /// The lower a place's number, the more it is used; so the first are the registers.
    /// With `sides_from_middle`, a triple's first and last cells are made from its middle one.
    Places(const GateList& list, bool sides_from_middle);

    int of(Operand operand, int turn) const {
        return by_turn[operand.value][(turn + turns - operand.age) % turns];
    }

    std::vector<std::array<int, turns>> by_turn;
    /// For each value, how many steps later it still bears on a result; -1 if it never does.
    std::vector<int> reach;
    int count = 0;
};

} // namespace vivace::detail
