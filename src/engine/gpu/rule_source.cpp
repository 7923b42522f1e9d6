#include "engine/gpu/rule_source.hpp"

#include <array>
#include <vector>

#include <fmt/core.h>

#include "kernel/compiler/synthesis.hpp"

namespace vivace::detail::gpu {
namespace {

/// Little beside the time that the device's compiler takes.
constexpr int synthesis_rounds = 2000;

/// What a `Triple` has ready, by its table over the triple's cells.
const char* field_with(unsigned table) {
    switch (table) {
    case table_of_input(middle_cell):
        return "centre";
    case table_of_input(first_cell):
        return "west";
    case table_of_input(last_cell):
        return "east";
    case 0x96:
        return "ones";
    case 0xE8:
        return "twos";
    default:
        return nullptr;
    }
}

/// Gives each gate a statement. One that reads only the newest triple gets one for each age, and
/// the device's compiler drops those that are not used.
std::string body_for(const GateList& list, bool is_negated) {
    constexpr std::array triples = {"below", "own", "above"};
    constexpr unsigned beyond_a_triple = 0x100;
    std::vector<unsigned> tables = {table_of_input(0), table_of_input(1), table_of_input(2)};
    const auto name = [&](Operand operand, int age) {
        const char* const field = field_with(tables[operand.value]);
        return field != nullptr ? fmt::format("{}.{}", triples.at(operand.age + age), field)
                                : fmt::format("gate{}_{}", operand.value, operand.age + age);
    };
    std::string body;
    for (const Gate& gate : list.gates) {
        const Operand a = gate.inputs[0];
        const Operand b = gate.inputs[1];
        const bool is_local =
            a.age + b.age == 0 && (tables[a.value] | tables[b.value]) < beyond_a_triple;
        const char operation = gate.table == Gate::differ   ? '^'
                               : gate.table == Gate::either ? '|'
                                                            : '&';
        for (int age = 0; age < (is_local ? 3 : 1); ++age) {
            body += fmt::format("    const Row gate{}_{} = {}{} {} {};\n", tables.size(), age,
                                gate.table == Gate::only_second ? "~" : "", name(a, age), operation,
                                name(b, age));
        }
        tables.push_back(is_local
                             ? gate.table_over([&](Operand input) { return tables[input.value]; })
                             : beyond_a_triple);
    }
    return fmt::format("{}    return {}{};\n", body, is_negated ? "~" : "", name(list.result, 0));
}

std::string rule_body(const TwoStateRule& rule, bool three_input_logic) {
    if (rule.is_life()) {
        return fmt::format("    return {}(above, own, below);\n",
                           three_input_logic ? "life_in_three_input_gates" : "life_in_plain_gates");
    }
    // A flashing rule runs on true states, which are what a step from an even generation would
    // store, inverted.
    return body_for(synthesise(rule.transition(false), synthesis_rounds), rule.alternates());
}

} // namespace

std::string rule_source(const TwoStateRule& rule, bool three_input_logic) {
    return fmt::format("#define FLASHES {:d}\n"
                       "INLINE Row next_row(Triple above, Triple own, Triple below) {{\n{}}}\n",
                       rule.alternates(), rule_body(rule, three_input_logic));
}

} // namespace vivace::detail::gpu
