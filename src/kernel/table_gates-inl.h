/// The circuit for any rule at all: each cell is looked up in the table (see circuit.hpp).

#if defined(VIVACE_KERNEL_TABLE_GATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_TABLE_GATES_INL_H
#undef VIVACE_KERNEL_TABLE_GATES_INL_H
#else
#define VIVACE_KERNEL_TABLE_GATES_INL_H
#endif

#include <array>

#include "kernel/circuit.hpp"
#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

class TableGates : public Adder<Wiring::mixed> {
public:
    static constexpr Circuit::Kind kind = Circuit::Kind::table;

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

#if HWY_TARGET == HWY_AVX3
    /// Transposes the ring by halves, so that one nibble holds a cell's first four neighbours and
    /// another the next three, and looks those up. The last neighbour picks a table through a mask.
    HWY_NOINLINE Vector look_up(Vector centre, const Ring& neighbours) const {
        Ring ring = neighbours;
        ring[7] = zero_vector(); // A shuffle's index must have bit 7 clear.
        transpose_step<2>(ring, 0x3333333333333333);
        transpose_step<1>(ring, 0x5555555555555555);

        const ByteTag bytes;
        const Bytes single_bits = hn::BitCast(bytes, broadcast(0x8040201008040201));
        const auto* place_bits = place_bits_.data();
        asm("" : "+r"(place_bits)); // Or the compiler makes them, on the unit that shuffles need.
        std::array<Bytes, 2> results = {hn::Zero(bytes), hn::Zero(bytes)};
#pragma GCC unroll 8
        for (std::size_t place = 0; place < ring.size(); ++place) {
            const auto nibbles = [&](Vector both) HWY_ATTR {
                return hn::BitCast(bytes, place < 4 ? both : hn::ShiftRight<4>(both));
            };
            const Bytes place_bit = hn::Load(bytes, place_bits[place].data());
            const Bytes index = hn::And(nibbles(ring[place % 4]), hn::Set(bytes, 0x0F));
            const Bytes wanted = hn::TableLookupBytes(single_bits, nibbles(ring[4 + (place % 4)]));
            const auto has_last = hn::TestBit(hn::BitCast(bytes, neighbours[7]), place_bit);
#pragma GCC unroll 2
            for (std::size_t alive = 0; alive < 2; ++alive) {
                const std::uint8_t* const half = &table_[32 * alive];
                const Bytes entry{_mm512_mask_shuffle_epi8(
                    hn::TableLookupBytes(hn::LoadDup128(bytes, half), index).raw, has_last.raw,
                    hn::LoadDup128(bytes, half + 16).raw, index.raw)};
                results[alive] = hn::IfThenElse(hn::TestBit(entry, wanted),
                                                hn::Add(results[alive], place_bit), results[alive]);
            }
        }
        return select_bits(centre, hn::BitCast(WordTag(), results[1]),
                           hn::BitCast(WordTag(), results[0]));
    }

    alignas(64) static constexpr auto place_bits_ = [] {
        std::array<std::array<std::uint8_t, sizeof(Vector)>, 8> bits{};
        for (std::size_t place = 0; place < bits.size(); ++place) {
            bits[place].fill(1U << place);
        }
        return bits;
    }();
#else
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
#endif

    alignas(16) std::array<std::uint8_t, 64> table_;
};

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
