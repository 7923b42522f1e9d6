#include "kernel/circuit.hpp"

#include <algorithm>
#include <bit>

namespace vivace::detail {
namespace {

/// Some neighbourhood with this centre and this many live neighbours.
unsigned neighbourhood_with(bool centre, int neighbours) {
    const unsigned ring = (1U << neighbours) - 1;
    return ((ring >> 4U) << 5U) | (centre ? centre_bit : 0) | (ring & 0xFU);
}

bool depends_on_count_alone(const Transition& transition) {
    // The neighbourhoods with each number of live neighbours, and a dead or a live centre.
    static const auto classes = [] {
        std::array<Transition, 18> alike;
        for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
            alike[std::popcount(cells & ~centre_bit) + ((cells & centre_bit) != 0 ? 9 : 0)].set(
                cells);
        }
        return alike;
    }();
    return std::ranges::all_of(classes, [&](const Transition& alike) {
        const Transition alive = transition & alike;
        return alive.none() || alive == alike;
    });
}

Circuit table_circuit(const Transition& transition, Triples triples) {
    Circuit circuit{.kind = Circuit::Kind::table};
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        unsigned ordered = 0; // Bit 3t + i is cell i of triple t.
        for (unsigned place = 0; place < 9; ++place) {
            const unsigned reading_place =
                triples == Triples::rows ? place : (place % 3 * 3) + (place / 3);
            ordered |= ((cells >> (8 - reading_place)) & 1U) << place;
        }
        const unsigned ring = ((ordered >> 5U) << 4U) | (ordered & 0xFU);
        const unsigned byte =
            (ring % 16) + (16 * (ring >> 7U)) + ((cells & centre_bit) != 0 ? 32 : 0);
        circuit.table[byte] |= (transition[cells] ? 1U : 0U) << ((ring >> 4U) % 8);
    }
    return circuit;
}

const Transition& life_transition() {
    static const Transition life = TwoStateRule().transition(false);
    return life;
}

std::array<Transition, 2> transitions_of(const TwoStateRule& rule) {
    const Transition even = rule.is_life() ? life_transition() : rule.transition(false);
    return {even, rule.alternates() ? rule.transition(true) : even};
}

Circuit circuit_for(const Transition& transition, Triples triples) {
    const std::optional<std::uint32_t> bits = totalistic_coefficients(transition);
    return bits ? Circuit{.kind = Circuit::Kind::totalistic, .coefficients = *bits}
                : table_circuit(transition, triples);
}

} // namespace

std::optional<std::uint32_t> totalistic_coefficients(const Transition& transition) {
    if (!depends_on_count_alone(transition)) {
        return std::nullopt;
    }
    const auto next = [&](int sum, int centre) -> std::uint32_t {
        const int neighbours = sum - centre;
        return neighbours >= 0 && transition[neighbourhood_with(centre != 0, neighbours)] ? 1 : 0;
    };
    std::uint32_t bits = 0;
    for (int i = 0; i < 16; ++i) {
        bits |= next(i / 2, i % 2) << i;
    }
    // A live centre cannot have a sum of 0. Choosing that entry clears the `constant_leaf`'s
    // coefficient, which is the parity of the first eight.
    const std::uint32_t impossible = std::popcount(bits & 0xFFU) % 2;
    bits |= impossible << 1U;

    // The Moebius transform turns each half's truth table into its polynomial.
    bits ^= (bits & 0x5555U) << 1U;
    bits ^= (bits & 0x3333U) << 2U;
    bits ^= (bits & 0x0F0FU) << 4U;

    const std::uint32_t eight_dead = next(8, 0) ^ next(0, 0);
    const std::uint32_t eight_alive = next(8, 1) ^ impossible;
    const std::uint32_t nine = next(9, 1) ^ next(1, 1);
    bits |= eight_dead << 16U | (eight_dead ^ eight_alive) << 17U | (eight_alive ^ nine) << 18U;
    return bits;
}

CompiledRule::CompiledRule(const TwoStateRule& rule, Triples triples)
    : CompiledRule({transitions_of(rule), triples, active_simd()}) {}

CompiledRule::CompiledRule(const Transition& transition, Triples triples)
    : CompiledRule({{transition, transition}, triples, active_simd()}) {}

CompiledRule::CompiledRule(const RuleCompiler::Task& task) {
    const auto& [even, odd] = task.transitions;
    if (even == life_transition() && odd == even) {
        return;
    }
    circuits_[0] = circuit_for(even, task.triples);
    circuits_[1] = odd == even ? circuits_[0] : circuit_for(odd, task.triples);
    if (has_back_end(task.simd)) {
        compiler_ = RuleCompiler::of(task);
        circuits_[0].compiler = circuits_[1].compiler = compiler_.get();
        circuits_[1].from_odd_generation = true;
    }
}

} // namespace vivace::detail
