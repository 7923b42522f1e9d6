#include "engine/gpu/rule_source.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail::gpu {
namespace {

/// A '0' or a '1' for each value of some inputs, of which the first is the highest bit.
using TruthTable = std::string;

TruthTable opposite_of(TruthTable table) {
    std::ranges::transform(table, table.begin(), [](char bit) { return bit == '0' ? '1' : '0'; });
    return table;
}

class DecisionDiagram {
public:
    explicit DecisionDiagram(std::vector<const char*> inputs) : inputs_(std::move(inputs)) {}

    /// Statements that return the function.
    std::string body_for(const TruthTable& table) {
        const std::string result = expression_for(table);
        return fmt::format("{}    return {};\n", statements_, result);
    }

private:
    /// `table` is over the last few inputs.
    std::string expression_for(const TruthTable& table) {
        if (table.size() == 1) {
            return table == "1" ? "(Row)(~0u)" : "(Row)(0u)";
        }
        const TruthTable if_clear = table.substr(0, table.size() / 2);
        const TruthTable if_set = table.substr(table.size() / 2);
        if (if_clear == if_set) {
            return expression_for(if_clear);
        }
        if (const auto known = nodes_.find(table); known != nodes_.end()) {
            return known->second;
        }
        // Negation is free where it merges into a three-input gate.
        if (const auto known = nodes_.find(opposite_of(table)); known != nodes_.end()) {
            return '~' + known->second;
        }
        const std::string clear = expression_for(if_clear);
        const std::string set = expression_for(if_set);
        const std::string name = fmt::format("node{}", nodes_.size());
        // Plain operators leave the compiler free to fold constants and merge the lowest nodes.
        statements_ +=
            fmt::format("    const Row {0} = ({1} & {2}) | (~{1} & {3});\n", name,
                        inputs_[inputs_.size() - std::countr_zero(table.size())], set, clear);
        return nodes_[table] = name;
    }

    std::vector<const char*> inputs_;
    std::map<TruthTable, std::string> nodes_;
    std::string statements_;
};

std::string totalistic_body(const Transition& transition) {
    // Entry 2 * sum + centre. Sums above 9 cannot occur, so they repeat 8 and 9, at no cost.
    TruthTable table(32, '0');
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        const int entry = (2 * std::popcount(cells)) + ((cells & centre_bit) != 0 ? 1 : 0);
        table[entry] = transition[cells] ? '1' : '0';
    }
    table[1] = table[0];   // No sum of 0 has a live centre,
    table[18] = table[19]; // and no sum of 9 a dead one.
    for (std::size_t entry = 20; entry < table.size(); ++entry) {
        table[entry] = table[entry - 4];
    }
    return "    const Sum sum = sum_of(above, own, below);\n" +
           DecisionDiagram({"sum.eights", "sum.fours", "sum.twos", "sum.ones", "own.centre"})
               .body_for(table);
}

std::string table_body(const Transition& transition) {
    TruthTable table = transition.to_string();
    std::ranges::reverse(table);
    return DecisionDiagram({"above.west", "above.centre", "above.east", "own.west", "own.centre",
                            "own.east", "below.west", "below.centre", "below.east"})
        .body_for(table);
}

std::string rule_body(const TwoStateRule& rule, bool three_input_logic) {
    // A flashing rule runs on true states, which are what a step from an even generation would
    // store, inverted.
    const Transition stored = rule.transition(false);
    const Transition transition = rule.alternates() ? ~stored : stored;
    switch (CompiledRule(rule).kind()) {
    case Circuit::Kind::life:
        return fmt::format("    return {}(above, own, below);\n",
                           three_input_logic ? "life_in_three_input_gates" : "life_in_plain_gates");
    case Circuit::Kind::totalistic:
        return totalistic_body(transition);
    default:
        return table_body(transition);
    }
}

} // namespace

std::string rule_source(const TwoStateRule& rule, bool three_input_logic) {
    return fmt::format("#define FLASHES {:d}\n"
                       "INLINE Row next_row(Triple above, Triple own, Triple below) {{\n{}}}\n",
                       rule.alternates(), rule_body(rule, three_input_logic));
}

} // namespace vivace::detail::gpu
