/// A rule in the forms that the engines run.
///
/// A job starts on one of three ready-made circuits, each more general and slower than the one
/// before:
/// - `life` is wired for B3/S23.
/// - `totalistic` adds the nine cells in binary, then evaluates a polynomial over GF(2) in the
///   sum's bits and the centre. The rule lies only in the coefficients.
/// - `table` looks each cell up in the whole table, with byte shuffles.
///
/// A long job changes over from the last two to machine code that is made for its rule.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/rule/two_state.hpp"
#include "kernel/compiler/rule_compiler.hpp"

namespace vivace::detail {

struct Circuit {
    enum class Kind : std::uint8_t { life, totalistic, table };

    /// Coefficient 2 * this + 1 is always 0, which saves a gate.
    static constexpr std::size_t constant_leaf = 3;

    Kind kind = Kind::life;
    /// For `totalistic`; bit i is coefficient i. Bits 0 to 7 serve sums 0 to 3, and bits 8 to 15
    /// sums 4 to 7, where i names a product of the centre (1), the ones (2) and the twos (4).
    /// Bits 16 to 18 are what sums 8 and 9 add to sums 0 and 1.
    std::uint32_t coefficients = 0;
    /// Where each bit of a vector has a Life-like rule of its own: vector i is their coefficient i.
    const std::uint64_t* coefficient_vectors = nullptr;
    /// For `table`: 256 bits for a dead centre, then 256 for a live one. Where n is the eight
    /// neighbours, with the first cell of the first triple as bit 0, the next state is bit
    /// (n >> 4) % 8 of byte n % 16 + 16 * (n >> 7).
    alignas(16) std::array<std::uint8_t, 64> table{};
    const RuleCompiler* compiler = nullptr;
    bool from_odd_generation = false;

    /// Machine code for the same, once there is some. It lives as long as the `CompiledRule`.
    const Sweeps* code() const {
        return compiler == nullptr ? nullptr : compiler->code(from_odd_generation);
    }
};

/// As in a `Circuit`. Nothing unless the transition depends only on the number of neighbours.
std::optional<std::uint32_t> totalistic_coefficients(const Transition& transition);

/// A rule's circuits over stored cells (see core/rule/two_state.hpp). Both are of the same kind,
/// and they differ only where a B0 rule alternates.
class CompiledRule {
public:
    explicit CompiledRule(const TwoStateRule& rule, Triples triples = Triples::rows);
    /// The same transition in every generation.
    CompiledRule(const Transition& transition, Triples triples);
    /// A circuit that is never compiled.
    explicit CompiledRule(const Circuit& circuit) : circuits_{circuit, circuit} {}

    Circuit::Kind kind() const { return circuits_[0].kind; }
    /// The circuit that leads from an even, or an odd, generation to the next.
    const Circuit& from(bool odd_generation) const { return circuits_[odd_generation ? 1 : 0]; }

    /// As in `RuleCompiler`.
    void count(std::int64_t vectors) const {
        if (compiler_) {
            compiler_->count(vectors);
        }
    }
    void expect(double bytes) const {
        if (compiler_) {
            compiler_->expect(bytes);
        }
    }

private:
    explicit CompiledRule(const RuleCompiler::Task& task);

    std::array<Circuit, 2> circuits_;
    std::shared_ptr<RuleCompiler> compiler_;
};

} // namespace vivace::detail
