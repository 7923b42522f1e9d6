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
        if constexpr (wiring == Wiring::mixed && HWY_TARGET == HWY_AVX3) {
            const Vector kept = unfused(sides);
            const Vector twos = select_bits(kept, middle, last);
            return {first, middle, last, kept, hn::Xor(kept, middle), twos};
        } else {
            return {first,
                    middle,
                    last,
                    sides,
                    xor3(first, middle, last),
                    majority(first, middle, last)};
        }
    }
};

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
