/// A rule as a list of gates, for a loop that takes in one triple of cells at each step.
///
/// Values 0 to 2 are the cells of the newest triple, and value 3 + i is what gate i gives. An
/// operand may be what a value was one or two steps ago. That is how a gate reaches the rest of the
/// neighbourhood, and why a triple's sum is computed once and used three times.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vivace::detail {

enum TripleCell : std::uint8_t { middle_cell, first_cell, last_cell, cells_in_triple };

struct Operand {
    int value = 0;
    /// In steps: 0, 1 or 2.
    int age = 0;

    friend auto operator<=>(const Operand&, const Operand&) = default;
};

struct Gate {
    /// With two inputs, a gate is one of these. None turns dead cells into live ones, so no machine
    /// needs a step for negation.
    static constexpr std::uint8_t both = 0b1000;
    static constexpr std::uint8_t either = 0b1110;
    static constexpr std::uint8_t differ = 0b0110;
    static constexpr std::uint8_t only_second = 0b0100;

    std::vector<Operand> inputs;
    /// Bit n is the result where each input i is bit i of n.
    std::uint8_t table = 0;

    /// The `table` of the same gate over other operands; `of(input)` gives each input's over them.
    template <class TableOf>
    std::uint8_t table_over(const TableOf& of) const {
        unsigned result = 0;
        for (unsigned entry = 0; entry < (1U << inputs.size()); ++entry) {
            unsigned where = ((table >> entry) & 1U) != 0 ? 0xFFU : 0;
            for (unsigned i = 0; i < inputs.size(); ++i) {
                where &= ((entry >> i) & 1U) != 0 ? of(inputs[i]) : ~of(inputs[i]);
            }
            result |= where;
        }
        return static_cast<std::uint8_t>(result);
    }
};

/// The tables of the gates that pass on their first, second and third input.
constexpr unsigned table_of_input(std::size_t input) {
    return (0xF0CCAAU >> (8 * input)) & 0xFFU;
}

struct GateList {
    std::vector<Gate> gates;
    /// The next state of the middle cell of the triple that came in one step ago.
    Operand result;
};

/// The same function in fewer gates, of up to three inputs and with any table.
GateList with_three_inputs(GateList list);

} // namespace vivace::detail
