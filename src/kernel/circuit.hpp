/// A rule in the form that the vector gates run, with no compiler at run time.
///
/// There are three circuits, each more general and slower than the one before:
/// - `life` is wired for B3/S23.
/// - `totalistic` adds the nine cells in binary, then evaluates a polynomial over GF(2) in the
///   sum's bits and the centre. The rule lies only in the coefficients.
/// - `table` looks each cell up in the whole table, with byte shuffles.
#pragma once

#include <array>
#include <cstdint>

#include "core/rule/two_state.hpp"

namespace vivace::detail {

/// The gates see a neighbourhood as three triples of cells: its rows from the top, each from the
/// left; or its columns from the left, each from the top.
enum class Triples : std::uint8_t { rows, columns };

struct Circuit {
    enum class Kind : std::uint8_t { life, totalistic, table };

    /// Coefficient 2 * this + 1 is always 0, which saves a gate.
    static constexpr std::size_t constant_leaf = 3;

    Kind kind = Kind::life;
    /// Unless `table`; bit i is coefficient i. Bits 0 to 7 serve sums 0 to 3, and bits 8 to 15
    /// sums 4 to 7, where i names a product of the centre (1), the ones (2) and the twos (4).
    /// Bits 16 to 18 are what sums 8 and 9 add to sums 0 and 1.
    std::uint32_t coefficients = 0;
    /// For `table`: 256 bits for a dead centre, then 256 for a live one. Where n is the eight
    /// neighbours, with the first cell of the first triple as bit 0, the next state is bit
    /// (n >> 4) % 8 of byte n % 16 + 16 * (n >> 7).
    alignas(16) std::array<std::uint8_t, 64> table{};
};

/// A rule's circuits over stored cells (see core/rule/two_state.hpp). Both are of the same kind,
/// and they differ only where a B0 rule alternates.
class CompiledRule {
public:
    explicit CompiledRule(const TwoStateRule& rule, Triples triples = Triples::rows);
    /// The same transition in every generation.
    CompiledRule(const Transition& transition, Triples triples);

    Circuit::Kind kind() const { return circuits_[0].kind; }
    /// The circuit that leads from an even, or an odd, generation to the next.
    const Circuit& from(bool odd_generation) const { return circuits_[odd_generation ? 1 : 0]; }

private:
    std::array<Circuit, 2> circuits_;
};

} // namespace vivace::detail
