#include "engine/matrix/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/matrix/packing_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little, "masks are read as words");

/// A row that does not end on a whole vector ends with one that overlaps the one before. One that
/// is shorter than a vector is masked, where that is safe.
template <class Cell>
struct CellRow {
    using Tag = hn::ScalableTag<Cell>;
    static constexpr std::size_t lanes = hn::MaxLanes(Tag());
    static constexpr bool has_masks = HWY_TARGET == HWY_AVX3;

    static bool suits_vectors(const std::byte* cells, std::ptrdiff_t stride, std::size_t count) {
        return lanes > 1 && stride == sizeof(Cell) && count >= (has_masks ? 1 : lanes) &&
               reinterpret_cast<std::uintptr_t>(cells) % alignof(Cell) == 0;
    }

    HWY_INLINE static Cell get(const std::byte* cells, std::ptrdiff_t stride, std::size_t index) {
        Cell cell = 0;
        std::memcpy(&cell, cells + (stride * static_cast<std::ptrdiff_t>(index)), sizeof cell);
        return cell;
    }

    HWY_INLINE static hn::Vec<Tag> load(const std::byte* cells, std::size_t first) {
        return hn::LoadU(Tag(), reinterpret_cast<const Cell*>(cells) + first);
    }

    HWY_INLINE static hn::Vec<Tag> load_short(const std::byte* cells, std::size_t count) {
        return hn::MaskedLoad(hn::FirstN(Tag(), count), Tag(),
                              reinterpret_cast<const Cell*>(cells));
    }

    HWY_INLINE static Word bits_of(hn::Vec<Tag> cells) {
        Word bits = 0;
        hn::StoreMaskBits(Tag(), hn::Ne(cells, hn::Zero(Tag())),
                          reinterpret_cast<std::uint8_t*>(&bits));
        return bits;
    }

    HWY_INLINE static hn::Vec<Tag> cells_of(Word bits) {
        const auto alive = hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&bits));
        return hn::IfThenElseZero(alive, hn::Set(Tag(), 1));
    }

    HWY_INLINE static Word pack_vector(const std::byte* cells, std::size_t first) {
        return bits_of(load(cells, first));
    }

    HWY_INLINE static void unpack_vector(Word bits, std::byte* cells, std::size_t first) {
        hn::StoreU(cells_of(bits), Tag(), reinterpret_cast<Cell*>(cells) + first);
    }

    static bool is_binary(const std::byte* cells, std::ptrdiff_t stride, std::size_t count) {
        if (!suits_vectors(cells, stride, count)) {
            Cell any = 0;
            for (std::size_t i = 0; i < count; ++i) {
                any |= get(cells, stride, i);
            }
            return any <= 1;
        }
        auto any =
            has_masks && count < lanes ? load_short(cells, count) : load(cells, count - lanes);
#pragma GCC unroll 2
        for (std::size_t i = 0; i + lanes < count; i += lanes) {
            any = hn::Or(any, load(cells, i));
        }
        return hn::AllTrue(Tag(), hn::Eq(hn::AndNot(hn::Set(Tag(), 1), any), hn::Zero(Tag())));
    }

    static void pack(const std::byte* cells, std::ptrdiff_t stride, std::size_t count, Word* bits) {
        std::size_t done = 0;
        const bool vectors = suits_vectors(cells, stride, count);
        if (has_masks && vectors && count < lanes) {
            *bits = bits_of(load_short(cells, count));
            return;
        }
        for (; vectors && done + word_bits <= count; done += word_bits) {
            Word word = 0;
#pragma GCC unroll 8
            for (std::size_t i = 0; i < word_bits; i += lanes) {
                word |= pack_vector(cells, done + i) << i;
            }
            *bits++ = word;
        }
        for (; done < count; done += word_bits) {
            const std::size_t left = std::min<std::size_t>(word_bits, count - done);
            Word word = 0;
            std::size_t i = 0;
            for (; vectors && i + lanes <= left; i += lanes) {
                word |= pack_vector(cells, done + i) << i;
            }
            if (vectors && i < left) {
                word |= pack_vector(cells, count - lanes) >> (lanes - (left - i)) << i;
            }
            for (; !vectors && i < left; ++i) {
                word |= Word{get(cells, stride, done + i) != 0} << i;
            }
            *bits++ = word;
        }
    }

    static void unpack(const Word* bits, std::byte* cells, std::ptrdiff_t stride,
                       std::size_t count) {
        if (!suits_vectors(cells, stride, count)) {
            for (std::size_t i = 0; i < count; ++i) {
                const auto cell = static_cast<Cell>((bits[i / word_bits] >> (i % word_bits)) & 1U);
                std::memcpy(cells + (stride * static_cast<std::ptrdiff_t>(i)), &cell, sizeof cell);
            }
            return;
        }
        if (has_masks && count < lanes) {
            hn::BlendedStore(cells_of(*bits), hn::FirstN(Tag(), count), Tag(),
                             reinterpret_cast<Cell*>(cells));
            return;
        }
        std::size_t done = 0;
        for (; done + word_bits <= count; done += word_bits) {
            const Word word = bits[done / word_bits];
#pragma GCC unroll 8
            for (std::size_t i = 0; i < word_bits; i += lanes) {
                unpack_vector(word >> i, cells, done + i);
            }
        }
        for (; done + lanes <= count; done += lanes) {
            unpack_vector(bits[done / word_bits] >> (done % word_bits), cells, done);
        }
        if (done < count) {
            const auto first = static_cast<std::int64_t>(count - lanes);
            unpack_vector(word_at({bits, words_for(static_cast<std::int64_t>(count))}, first),
                          cells, first);
        }
    }

    static Packing packing() { return {is_binary, pack, unpack}; }
};

Packing packing_for(std::size_t cell_size) {
    switch (cell_size) {
    case 1:
        return CellRow<std::uint8_t>::packing();
    case 2:
        return CellRow<std::uint16_t>::packing();
    case 4:
        return CellRow<std::uint32_t>::packing();
    default:
        return CellRow<std::uint64_t>::packing();
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
vivace::detail::Packing vivace::detail::packing_for(std::size_t cell_size) {
    return VIVACE_DISPATCH(packing_for)(cell_size);
}
#endif
