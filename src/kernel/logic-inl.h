/// Three-input logic on vectors of cells: one instruction on AVX-512, a few elsewhere.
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

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
