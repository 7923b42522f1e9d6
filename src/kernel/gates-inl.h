/// A `Circuit` applied to vectors of cells. Every CPU engine computes through these gates.
///
/// Each bit of a vector is one cell, and the gates treat all bits alike: how cells are laid out,
/// and how a vector's neighbours are found, is the engine's business. An engine forms a `Triple`
/// from each three adjacent vectors, and gets the next state from three adjacent triples. So each
/// triple's sum is computed once and used three times, and Life costs ten instructions per
/// vector with three-input gates, and 19 without. Fields that a circuit does not read are optimised
/// away.

#if defined(VIVACE_KERNEL_GATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_GATES_INL_H
#undef VIVACE_KERNEL_GATES_INL_H
#else
#define VIVACE_KERNEL_GATES_INL_H
#endif

#include <array>

#include "kernel/circuit.hpp"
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

HWY_INLINE Triple make_triple(Vector first, Vector middle, Vector last) {
    const Vector sides = unfused(hn::Xor(first, last));
#if HWY_TARGET == HWY_AVX3
    const Vector twos = select_bits(sides, middle, last);
#else
    const Vector twos = majority(first, middle, last);
#endif
    return {first, middle, last, sides, hn::Xor(sides, middle), twos};
}

struct LifeGates {
    explicit LifeGates(const Circuit& /*circuit*/) {}

    HWY_INLINE static Vector next(const Triple& before, const Triple& own, const Triple& after) {
#if HWY_TARGET == HWY_AVX3
        const Vector ones = hn::Xor(before.ones, own.sides);
        const Vector carry = select_bits(own.sides, before.ones, own.first);
        // These three tables have no plain meaning; the tests try all 512 neighbourhoods.
        const Vector low = ternary<0x3E>(ones, after.ones, own.middle);
        const Vector high = ternary<0x16>(carry, after.twos, before.twos);
        const Vector lonely = hn::AndNot(after.twos, unfused(hn::AndNot(before.twos, own.middle)));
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

/// Each pair of coefficients makes one of the four functions of the centre. Those are kept in a
/// small table and loaded, which leaves the logic units to the rest. So one object serves one
/// thread.
class TotalisticGates {
public:
    explicit TotalisticGates(const Circuit& circuit)
        : change_from_nine_(broadcast(std::uint64_t{0} - ((circuit.coefficients >> 18U) & 1U))),
          of_centre_{zero_vector(), hn::Not(zero_vector()), zero_vector(), zero_vector()} {
        for (std::size_t i = 0; i < choices_.size(); ++i) {
            choices_[i] = ((circuit.coefficients >> (2 * i)) & 3U) * sizeof(Vector);
        }
    }

    HWY_INLINE Vector next(const Triple& before, const Triple& own, const Triple& after) const {
        of_centre_[2] = own.middle;
        of_centre_[3] = hn::Not(own.middle);
        const Triple of_ones = make_triple(before.ones, own.ones, after.ones);
        const Triple of_twos = make_triple(before.twos, own.twos, after.twos);
        const Vector ones = of_ones.ones;
        const Vector twos = hn::Xor(of_twos.ones, of_ones.twos);
        const Vector fours = and_xor(of_twos.ones, of_ones.twos, of_twos.twos);

        // Where `fours` is clear, a carry among the twos means a sum of 8 or 9.
        const Vector change_from_eight = and_xor(ones, change_from_nine_, leaf(8));
        const Vector low = and_xor(of_twos.twos, change_from_eight, polynomial(0, ones, twos));
        return select_bits(fours, polynomial(4, ones, twos), low);
    }

private:
    HWY_INLINE Vector leaf(std::size_t index) const {
        const auto* const table = reinterpret_cast<const std::byte*>(of_centre_.data());
        return *reinterpret_cast<const Vector*>(table + choices_[index]);
    }
    HWY_INLINE Vector polynomial(std::size_t first, Vector a, Vector b) const {
        return and_xor(b, and_xor(a, leaf(first + 3), leaf(first + 2)),
                       and_xor(a, leaf(first + 1), leaf(first)));
    }

    Vector change_from_nine_;
    mutable std::array<Vector, 4> of_centre_;
    std::array<std::size_t, 9> choices_{}; // In bytes, which spares a shift for each load.
};

class TableGates {
public:
    explicit TableGates(const Circuit& circuit) : table_(circuit.table) {}

    HWY_INLINE Vector next(const Triple& before, const Triple& own, const Triple& after) const {
        return look_up(own.middle, {before.first, before.middle, before.last, own.first, own.last,
                                    after.first, after.middle, after.last});
    }

private:
    using Ring = std::array<Vector, 8>;

#if HWY_TARGET == HWY_SCALAR
    /// With no byte shuffle, it is a tree of selections whose leaves are the 16 functions of the
    /// fifth and sixth neighbours, since those pick among four adjacent bits of the table.
    HWY_NOINLINE Vector look_up(Vector centre, const Ring& ring) const {
        std::array<Vector, 16> leaves;
        leaves[0] = zero_vector();
        for (std::size_t bit = 0; bit < 4; ++bit) {
            const Vector chosen = hn::And((bit & 1U) != 0 ? ring[4] : hn::Not(ring[4]),
                                          (bit & 2U) != 0 ? ring[5] : hn::Not(ring[5]));
            for (std::size_t i = 0; i < (1U << bit); ++i) {
                leaves[(1U << bit) + i] = hn::Or(leaves[i], chosen);
            }
        }
        std::array<Vector, 64> nodes;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            nodes[i] = select_bits(ring[6], leaves[table_[i] >> 4U], leaves[table_[i] & 0xFU]);
        }
        std::size_t count = nodes.size();
        for (const Vector choice : {centre, ring[7], ring[3], ring[2], ring[1], ring[0]}) {
            count /= 2;
            for (std::size_t i = 0; i < count; ++i) {
                nodes[i] = select_bits(choice, nodes[count + i], nodes[i]);
            }
        }
        return nodes[0];
    }
#else
    using ByteTag = hn::Repartition<std::uint8_t, WordTag>;
    using Bytes = hn::Vec<ByteTag>;

    template <int distance>
    HWY_INLINE static void transpose_step(Ring& ring, std::uint64_t mask) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < ring.size(); ++i) {
            if ((i & distance) == 0) {
                swap_bit_blocks<distance>(ring[i], ring[i + distance], broadcast(mask));
            }
        }
    }

    /// Transposes the ring, so that each byte holds one cell's eight neighbours, and looks those
    /// up.
    HWY_NOINLINE Vector look_up(Vector centre, const Ring& neighbours) const {
        Ring ring = neighbours;
        transpose_step<4>(ring, 0x0F0F0F0F0F0F0F0F);
        transpose_step<2>(ring, 0x3333333333333333);
        transpose_step<1>(ring, 0x5555555555555555);

        const ByteTag bytes;
        const Bytes single_bits = hn::BitCast(bytes, broadcast(0x8040201008040201));
        std::array<Bytes, 2> results = {hn::Zero(bytes), hn::Zero(bytes)};
        Bytes place_bit = hn::BitCast(bytes, unfused(broadcast(0x0101010101010101)));
#pragma GCC unroll 8
        for (std::size_t place = 0; place < ring.size(); ++place) {
            // A shuffle gives 0 where bit 7 of the index is set, so that bit picks between two.
            const Bytes low = hn::And(hn::BitCast(bytes, ring[place]), hn::Set(bytes, 0x8F));
            const Bytes high = hn::Xor(low, hn::Set(bytes, 0x80));
            const Bytes wanted = hn::TableLookupBytes(
                single_bits,
                hn::And(hn::BitCast(bytes, hn::ShiftRight<4>(ring[place])), hn::Set(bytes, 7)));
#pragma GCC unroll 2
            for (std::size_t alive = 0; alive < 2; ++alive) {
                const std::uint8_t* const half = &table_[32 * alive];
                const Bytes entry =
                    hn::Or(hn::TableLookupBytesOr0(hn::LoadDup128(bytes, half), low),
                           hn::TableLookupBytesOr0(hn::LoadDup128(bytes, half + 16), high));
                results[alive] = hn::IfThenElse(hn::TestBit(entry, wanted),
                                                hn::Add(results[alive], place_bit), results[alive]);
            }
            place_bit = hn::Add(place_bit, place_bit);
        }
        return select_bits(centre, hn::BitCast(WordTag(), results[1]),
                           hn::BitCast(WordTag(), results[0]));
    }
#endif

    alignas(16) std::array<std::uint8_t, 64> table_;
};

/// Calls `work.template operator()<Gates>()` with the class of gates for `kind`:
///
///     with_gates(rule.kind(), [&]<class Gates>() HWY_ATTR { sweep(Gates(rule.from(odd))); });
template <class Work>
HWY_INLINE decltype(auto) with_gates(Circuit::Kind kind, const Work& work) {
    switch (kind) {
    case Circuit::Kind::life:
        return work.template operator()<LifeGates>();
    case Circuit::Kind::totalistic:
        return work.template operator()<TotalisticGates>();
    default:
        return work.template operator()<TableGates>();
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
