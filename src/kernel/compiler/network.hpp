/// The form in which the synthesiser holds a rule: gates of two kinds, with negation free of
/// charge.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernel/compiler/gate_list.hpp"
#include "kernel/compiler/truth.hpp"

namespace vivace::detail {

/// A node's output, or its opposite.
struct Signal {
    int node = 0;
    bool negated = false;

    Signal negated_if(bool negate) const { return {node, negated != negate}; }
};

enum class Join : std::uint8_t { both, differ };

/// Nodes come after their inputs. The first are given: for each age in turn, a triple's cells and
/// the gates that add them, which are paid for once, whichever ages are used.
struct Network {
    enum TripleNode : std::uint8_t { never = cells_in_triple, ones = 6, twos = 8, per_triple };
    static constexpr int given = 3 * per_triple;

    struct Node {
        Truth truth{};
        Join join = Join::both;
        Signal a{};
        Signal b{};
    };

    Network();

    int size() const { return static_cast<int>(nodes.size()); }
    Truth truth(Signal signal) const { return nodes[signal.node].truth.negated_if(signal.negated); }
    Truth truth(Join join, Signal a, Signal b) const {
        return join == Join::both ? truth(a) & truth(b) : truth(a) ^ truth(b);
    }
    Signal add(Join join, Signal a, Signal b) {
        nodes.push_back({truth(join, a, b), join, a, b});
        return {size() - 1};
    }
    void add_sum_of_nine();

    /// Becomes the part of `other` that its result needs, with `anew` in place of node `replaced`.
    void copy_used(const Network& other, int replaced = -1, Signal anew = {});
    /// These two are for a network that `copy_used` made.
    int cost() const { return size() - given + std::popcount(used_triple_gates); }
    GateList to_gate_list() const;

    std::vector<Node> nodes;
    Signal result;
    /// A bit for each `TripleNode`.
    unsigned used_triple_gates = 0;

private:
    std::pair<Signal, Signal> add_three(Signal first, Signal middle, Signal last);
};

} // namespace vivace::detail
