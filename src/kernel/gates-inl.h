/// A `Circuit` applied to vectors of cells. Every CPU engine computes through these gates.
///
/// Each bit of a vector is one cell, and the gates treat all bits alike: how cells are laid out,
/// and how a vector's neighbours are found, is the engine's business. An engine forms a
/// `Gates::triple` from each three adjacent vectors, and gets the next state from three adjacent
/// triples. So each triple's sum is computed once and used three times, and Life costs 8
/// instructions per vector with three-input gates alone, 10 with a mix, and 19 without them, or
/// 16.5 by `next_two`. Fields that a circuit does not read are optimised away.

#if defined(VIVACE_KERNEL_GATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_GATES_INL_H
#undef VIVACE_KERNEL_GATES_INL_H
#else
#define VIVACE_KERNEL_GATES_INL_H
#endif

#include <array>
#include <type_traits>

#include "kernel/circuit.hpp"
#include "kernel/simd.hpp"
#include "kernel/table_gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

template <Wiring wiring>
struct LifeGates : Adder<wiring> {
    static constexpr Circuit::Kind kind = Circuit::Kind::life;

    explicit LifeGates(const Circuit& /*circuit*/) {}

    HWY_INLINE static Vector next(const Triple& before, const Triple& own, const Triple& after) {
#if HWY_TARGET == HWY_AVX3
        constexpr bool mixed = wiring == Wiring::mixed;
        const Vector ones =
            mixed ? hn::Xor(before.ones, own.sides) : xor3(before.ones, own.first, own.last);
        const Vector carry = mixed ? select_bits(own.sides, before.ones, own.first)
                                   : majority(before.ones, own.first, own.last);
        // These three tables have no plain meaning; the tests try all 512 neighbourhoods.
        const Vector low = ternary<0x3E>(ones, after.ones, own.middle);
        const Vector high = ternary<0x16>(carry, after.twos, before.twos);
        const Vector lonely =
            mixed ? hn::AndNot(after.twos, unfused(hn::AndNot(before.twos, own.middle)))
                  : ternary<0x10>(own.middle, after.twos, before.twos);
        return ternary<0xC2>(low, high, lonely);
#else
        // Two or three neighbours means that exactly one of four bits of weight 2 is set.
        const Vector side_twos = hn::And(own.first, own.last);
        const Vector ones = xor3(before.ones, own.sides, after.ones);
        const Vector carry = majority(before.ones, own.sides, after.ones);
        const Vector one_pair_has_any =
            hn::Xor(hn::Or(before.twos, after.twos), hn::Or(side_twos, carry));
        const Vector a_pair_has_one =
            hn::Or(hn::Xor(before.twos, after.twos), hn::Xor(side_twos, carry));
        return hn::And(hn::And(one_pair_has_any, a_pair_has_one), hn::Or(ones, own.middle));
#endif
    }
};

HWY_INLINE Vector coefficient(const Circuit& circuit, std::size_t index) {
    return broadcast(std::uint64_t{0} - ((circuit.coefficients >> index) & 1U));
}

/// Where every bit has a rule of its own, and `vectors` hold their coefficients in turn.
HWY_INLINE Vector coefficient(const std::uint64_t* vectors, std::size_t index) {
    return hn::LoadU(WordTag(), vectors + (index * lane_count));
}

/// Each pair of coefficients makes a *leaf*: one of the four functions of the centre.
constexpr std::size_t leaf_count = 9;

/// A gate for each leaf, where there are registers for all the coefficients.
class ComputedLeaves {
public:
    template <class Source>
    HWY_INLINE explicit ComputedLeaves(const Source& source) {
#pragma GCC unroll 18
        for (std::size_t i = 0; i < coefficients_.size(); ++i) {
            coefficients_[i] = coefficient(source, i);
        }
    }

    HWY_INLINE auto of(Vector centre) const {
        return [this, centre](std::size_t leaf) HWY_ATTR {
            return leaf == Circuit::constant_leaf
                       ? coefficients_[2 * leaf]
                       : and_xor(centre, coefficients_[(2 * leaf) + 1], coefficients_[2 * leaf]);
        };
    }

private:
    std::array<Vector, 2 * leaf_count> coefficients_{};
};

/// A load for each leaf from a table of the four, which leaves the logic units to the rest. So one
/// object serves one thread.
class LoadedLeaves {
public:
    explicit LoadedLeaves(const Circuit& circuit)
        : functions_{zero_vector(), hn::Not(zero_vector()), zero_vector(), zero_vector()} {
        for (std::size_t i = 0; i < choices_.size(); ++i) {
            choices_[i] = ((circuit.coefficients >> (2 * i)) & 3U) * sizeof(Vector);
        }
    }

    HWY_INLINE auto of(Vector centre) const {
        functions_[2] = centre;
        functions_[3] = hn::Not(centre);
        return [this](std::size_t leaf) HWY_ATTR {
            const auto* const table = reinterpret_cast<const std::byte*>(functions_.data());
            return *reinterpret_cast<const Vector*>(table + choices_[leaf]);
        };
    }

private:
    mutable std::array<Vector, 4> functions_;
    std::array<std::size_t, leaf_count> choices_{}; // In bytes, which spares a shift for each load.
};

template <Wiring wiring, class Leaves>
class TotalisticGates : public Adder<wiring> {
public:
    static constexpr Circuit::Kind kind = Circuit::Kind::totalistic;

    /// `source` is what `coefficient` takes.
    template <class Source>
    HWY_INLINE explicit TotalisticGates(const Source& source)
        : change_from_nine_(coefficient(source, 2 * leaf_count)), leaves_(source) {}

    HWY_INLINE Vector next(const Triple& before, const Triple& own, const Triple& after) const {
        const auto leaf = leaves_.of(own.middle);
        const Triple of_ones = Adder<wiring>::triple(before.ones, own.ones, after.ones);
        const Triple of_twos = Adder<wiring>::triple(before.twos, own.twos, after.twos);
        const Vector ones = of_ones.ones;
        const Vector twos = hn::Xor(of_twos.ones, of_ones.twos);
        const Vector fours = and_xor(of_twos.ones, of_ones.twos, of_twos.twos);
        const auto polynomial = [&](std::size_t first) HWY_ATTR {
            return and_xor(twos, and_xor(ones, leaf(first + 3), leaf(first + 2)),
                           and_xor(ones, leaf(first + 1), leaf(first)));
        };

        // Where `fours` is clear, a carry among the twos means a sum of 8 or 9.
        const Vector change_from_eight = and_xor(ones, change_from_nine_, leaf(8));
        const Vector low = and_xor(of_twos.twos, change_from_eight, polynomial(0));
        return select_bits(fours, polynomial(4), low);
    }

private:
    Vector change_from_nine_;
    Leaves leaves_;
};

/// Whether `next_two` is quicker than `next` twice.
template <class Gates>
constexpr bool gains_by_pairs = Gates::kind == Circuit::Kind::life && HWY_TARGET != HWY_AVX3;

/// The next states at two adjacent triples. For Life in two-input gates, they share the sum of
/// those triples. A search found these 23 gates, and the tests try all 4,096 cases.
template <class Gates>
HWY_INLINE void next_two(const Gates& gates, const Triple& before, const Triple& first,
                         const Triple& second, const Triple& after, Vector& next_first,
                         Vector& next_second) {
    if constexpr (gains_by_pairs<Gates>) {
        const Vector odd = hn::Xor(first.ones, second.ones);
        const Vector two_or_four = hn::AndNot(odd, hn::Or(first.uneven, second.uneven));
        const Vector crowded = hn::Xor(hn::AndNot(first.uneven, two_or_four), second.twos);
        const Vector twos = hn::Xor(hn::Or(first.twos, two_or_four), crowded);
        const auto beside = [&](const Triple& outer, Vector centre) HWY_ATTR {
            const Vector ones = hn::Xor(odd, outer.ones);
            const Vector three_or_four =
                hn::Xor(hn::Xor(twos, outer.twos), hn::AndNot(ones, two_or_four));
            return hn::And(hn::AndNot(hn::And(crowded, outer.twos), three_or_four),
                           hn::Or(ones, centre));
        };
        next_first = beside(before, first.middle);
        next_second = beside(after, second.middle);
    } else {
        next_first = gates.next(before, first, second);
        next_second = gates.next(first, second, after);
    }
}

/// Calls `work.template operator()<wiring>()` with the one that suits this CPU.
template <class Work>
HWY_INLINE decltype(auto) with_wiring(const Work& work) {
    if constexpr (HWY_TARGET == HWY_AVX3) {
        if (active_simd() == Simd::avx512) {
            return work.template operator()<Wiring::ternary>();
        }
    }
    return work.template operator()<Wiring::mixed>();
}

/// Calls `work.template operator()<Gates>()` with the class of gates for `kind` on this CPU:
///
///     with_gates(rule.kind(), [&]<class Gates>() HWY_ATTR { sweep(Gates(rule.from(odd))); });
template <class Work>
HWY_INLINE decltype(auto) with_gates(Circuit::Kind kind, const Work& work) {
    if (kind == Circuit::Kind::table) {
        return work.template operator()<TableGates>();
    }
    if (kind == Circuit::Kind::totalistic) { // Long jobs get machine code, so one wiring serves.
        using Leaves = std::conditional_t<HWY_TARGET == HWY_AVX3, ComputedLeaves, LoadedLeaves>;
        return work.template operator()<TotalisticGates<Wiring::ternary, Leaves>>();
    }
    return with_wiring([&]<Wiring wiring>() HWY_ATTR __attribute__((always_inline)) {
        return work.template operator()<LifeGates<wiring>>();
    });
}

/// Stands in for the gates where a circuit has machine code, which runs over whole rows.
struct CompiledGates {
    static constexpr Circuit::Kind kind = Circuit::Kind::table;

    explicit CompiledGates(const Circuit& circuit) : step_rows(circuit.code()->rows) {}

    Sweeps::Rows step_rows;
};

/// As `with_gates`, for an engine that can take `CompiledGates` too.
template <class Work>
HWY_INLINE void with_best_gates(const CompiledRule& rule, const Work& work) {
    if constexpr (HWY_ARCH_X86_64 && HWY_TARGET != HWY_SCALAR) {
        if (rule.from(false).code() != nullptr) {
            return work.template operator()<CompiledGates>();
        }
    }
    with_gates(rule.kind(), work);
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
