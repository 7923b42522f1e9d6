#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/circuit.hpp"

namespace vivace::detail {

/// One cell of each of 512 neighbourhoods.
using CellBits = std::array<std::uint64_t, 8>;

struct GateOutput {
    CellBits next{};
    /// From `next_two`.
    std::array<CellBits, 2> two{};
    /// The words per vector of the code that ran.
    std::size_t lanes = 0;
};

/// Runs the active instruction set's gates; `cells` goes triple by triple, and only
/// `next_two` reads the fourth.
GateOutput apply_gates(const Circuit& circuit, const std::array<CellBits, 12>& cells);

} // namespace vivace::detail
