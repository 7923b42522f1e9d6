/// The sum of three adjacent vectors, which every circuit starts from.

#if defined(VIVACE_KERNEL_TRIPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_TRIPLE_INL_H
#undef VIVACE_KERNEL_TRIPLE_INL_H
#else
#define VIVACE_KERNEL_TRIPLE_INL_H
#endif

#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Three cells in a line, and their sum in binary.
struct Triple {
    Vector first;
    Vector middle;
    Vector last;
    /// first ^ last, which serves both the sum and the rule.
    Vector sides;
    Vector ones;
    Vector twos;
    /// Whether the sum is 1 or 2.
    Vector uneven;
};

enum class Wiring : std::uint8_t {
    /// Three-input gates throughout: for AVX-512 on Intel's CPUs, where every gate costs the same.
    ternary,
    /// Two-input gates where they serve. AMD's CPUs run those twice as fast as three-input ones,
    /// unless an operand is fresh from the gate before; narrower vectors have no others.
    mixed,
};

template <Wiring wiring>
struct Adder {
    HWY_INLINE static Triple triple(Vector first, Vector middle, Vector last) {
        const Vector sides = hn::Xor(first, last);
        if constexpr (HWY_TARGET != HWY_AVX3) {
            const Vector ones = hn::Xor(sides, middle);
            const Vector uneven = hn::Or(sides, hn::Xor(first, middle));
            return {first, middle, last, sides, ones, hn::Xor(ones, uneven), uneven};
        }
        constexpr bool mixed = wiring == Wiring::mixed;
        const Vector kept = mixed ? unfused(sides) : sides;
        const Vector ones = mixed ? hn::Xor(kept, middle) : xor3(first, middle, last);
        const Vector twos = mixed ? select_bits(kept, middle, last) : majority(first, middle, last);
        return {first, middle, last, kept, ones, twos, hn::Xor(ones, twos)};
    }
};

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
