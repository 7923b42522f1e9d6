#include "kernel/compiler/network.hpp"

namespace vivace::detail {

Network::Network() {
    for (int age = 0; age < 3; ++age) {
        const int start = size();
        for (const int place : {1, 2, 0}) { // In the order of `TripleCell`.
            nodes.push_back({Truth::where(
                [&](unsigned cells) { return ((cells >> ((3 * age) + place)) & 1U) != 0; })});
        }
        add(Join::differ, {start}, {start});
        add_three({start + first_cell}, {start + middle_cell}, {start + last_cell});
    }
}

/// The two digits of the sum.
std::pair<Signal, Signal> Network::add_three(Signal first, Signal middle, Signal last) {
    const Signal differ = add(Join::differ, first, last);
    const Signal pair = add(Join::both, first, last);
    const Signal low = add(Join::differ, differ, middle);
    return {low, add(Join::differ, pair, add(Join::both, differ, middle))};
}

void Network::add_sum_of_nine() {
    const auto add_triples = [&](int digit) {
        return add_three({digit}, {per_triple + digit}, {(2 * per_triple) + digit});
    };
    const Signal carry = add_triples(ones).second;
    const auto [two, four] = add_triples(twos);
    add(Join::differ, carry, two);
    add(Join::differ, add(Join::both, carry, two), four);
}

// It copies depth first, which is also an order that needs few registers.
void Network::copy_used(const Network& other, int replaced, Signal anew) {
    nodes.resize(given);
    used_triple_gates = 0;
    std::vector<int> copies(other.size(), -1);
    const auto copy = [&](const auto& self, Signal signal) -> Signal {
        const auto [index, negated] =
            signal.node == replaced ? anew.negated_if(signal.negated) : signal;
        if (index < given && index % per_triple < cells_in_triple) {
            return {index, negated};
        }
        if (copies[index] < 0) {
            const Node& node = other.nodes[index];
            const Signal a = self(self, node.a);
            const Signal b = self(self, node.b);
            copies[index] = index < given ? index : add(node.join, a, b).node;
            used_triple_gates |= index < given ? 1U << (index % per_triple) : 0;
        }
        return {copies[index], negated};
    };
    result = copy(copy, other.result);
}

// Each gate gives whichever of its node and the opposite is clear where all cells are dead.
GateList Network::to_gate_list() const {
    GateList list;
    std::vector<Operand> operands;
    const auto is_inverted = [&](Signal signal) { return truth(signal).holds_in_empty_space(); };
    for (int index = 0; index < size(); ++index) {
        if (index < cells_in_triple) {
            operands.push_back({index});
            continue;
        }
        if (index >= per_triple && index < given) {
            operands.push_back({operands[index % per_triple].value, index / per_triple});
            continue;
        }
        operands.push_back({cells_in_triple + static_cast<int>(list.gates.size())});
        if (index < given && ((used_triple_gates >> index) & 1U) == 0) {
            continue;
        }
        auto [ignored, join, a, b] = nodes[index];
        if (is_inverted(b)) {
            std::swap(a, b);
        }
        const std::uint8_t conjunction = is_inverted(a) ? Gate::only_second : Gate::both;
        const std::uint8_t table = is_inverted(b) ? Gate::either : conjunction;
        list.gates.push_back(
            {{operands[a.node], operands[b.node]}, join == Join::differ ? Gate::differ : table});
    }
    list.result = operands[result.node];
    return list;
}

} // namespace vivace::detail
