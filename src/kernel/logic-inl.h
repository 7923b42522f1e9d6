/// Three-input logic on vectors of cells: one instruction on AVX-512, a few elsewhere. With it, the
/// sum of three adjacent vectors, which every circuit starts from.
///
/// Highway has no general three-input operation, and compilers fuse plain logic badly.

// Highway's toggle lets this header in once for each instruction set.
#if defined(VIVACE_KERNEL_LOGIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_LOGIC_INL_H
#undef VIVACE_KERNEL_LOGIC_INL_H
#else
#define VIVACE_KERNEL_LOGIC_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::ScalableTag<std::uint64_t>;
using Vector = hn::Vec<WordTag>;
constexpr std::size_t lane_count = hn::MaxLanes(WordTag());
/// For CPUs so old that variants of a loop would not repay the time to compile them.
constexpr bool is_fallback = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_SSE4;

HWY_INLINE Vector zero_vector() {
    return hn::Zero(WordTag());
}

HWY_INLINE Vector broadcast(std::uint64_t word) {
    return hn::Set(WordTag(), word);
}

/// Keeps the compiler from fusing the gate that made `vector` into a three-input one.
HWY_INLINE Vector unfused(Vector vector) {
#if HWY_TARGET == HWY_AVX3
    asm("" : "+v"(vector.raw));
#endif
    return vector;
}

#if HWY_TARGET == HWY_AVX3

/// Bit 4a + 2b + c of `truth_table`, for each bit of the operands.
template <int truth_table>
HWY_INLINE Vector ternary(Vector a, Vector b, Vector c) {
    return Vector{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, truth_table)};
}

HWY_INLINE Vector xor3(Vector a, Vector b, Vector c) {
    return ternary<0x96>(a, b, c);
}

HWY_INLINE Vector majority(Vector a, Vector b, Vector c) {
    return ternary<0xE8>(a, b, c);
}

/// (a & b) ^ c: a multiplication and an addition over GF(2).
HWY_INLINE Vector and_xor(Vector a, Vector b, Vector c) {
    return ternary<0x78>(c, a, b);
}

/// a | (b ^ c)
HWY_INLINE Vector or_xor(Vector a, Vector b, Vector c) {
    return ternary<0xF6>(a, b, c);
}

/// `yes` where `mask` is set, bit by bit, and `no` elsewhere.
HWY_INLINE Vector select_bits(Vector mask, Vector yes, Vector no) {
    return ternary<0xD8>(no, yes, mask);
}

#else

HWY_INLINE Vector xor3(Vector a, Vector b, Vector c) {
    return hn::Xor(hn::Xor(a, c), b);
}

/// Shares a ^ c with `xor3`, so that a full adder takes five instructions.
HWY_INLINE Vector majority(Vector a, Vector b, Vector c) {
    return hn::Or(hn::And(a, c), hn::And(hn::Xor(a, c), b));
}

HWY_INLINE Vector and_xor(Vector a, Vector b, Vector c) {
    return hn::Xor(hn::And(a, b), c);
}

HWY_INLINE Vector or_xor(Vector a, Vector b, Vector c) {
    return hn::Or(a, hn::Xor(b, c));
}

HWY_INLINE Vector select_bits(Vector mask, Vector yes, Vector no) {
    return and_xor(mask, hn::Xor(yes, no), no);
}

#endif

/// One step of a bit-matrix transpose: swaps the bits of `low` that lie `distance` above those in
/// `mask` with the bits of `high` in `mask`.
template <int distance>
HWY_INLINE void swap_bit_blocks(Vector& low, Vector& high, Vector mask) {
#if HWY_TARGET == HWY_AVX3
    const Vector lowered = hn::ShiftRight<distance>(low);
    low = select_bits(mask, low, hn::ShiftLeft<distance>(high));
    high = select_bits(mask, lowered, high);
#else
    const Vector difference = hn::And(hn::Xor(hn::ShiftRight<distance>(low), high), mask);
    low = hn::Xor(low, hn::ShiftLeft<distance>(difference));
    high = hn::Xor(high, difference);
#endif
}

/// Three cells in a line, and their sum in binary.
struct Triple {
    /// Without a mutable member, GCC 14 and 15 keep a `const Triple` in memory, which slows a sweep
    /// by a quarter.
    mutable Vector first;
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
    /// So Life's 10 mixed gates beat 8 ternary ones there, at up to 70% of the gate limit.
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
