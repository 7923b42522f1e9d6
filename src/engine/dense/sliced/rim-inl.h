/// The moves at the ends of a line (see line_layout.hpp).

#if defined(VIVACE_ENGINE_DENSE_RIM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_ENGINE_DENSE_RIM_INL_H
#undef VIVACE_ENGINE_DENSE_RIM_INL_H
#else
#define VIVACE_ENGINE_DENSE_RIM_INL_H
#endif

#include "engine/dense/sliced/line_layout.hpp"
#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

HWY_INLINE Vector load_at(const Word* line, std::int64_t index) {
    return hn::Load(WordTag(), line + (index * lane_count));
}

HWY_INLINE void store_at(Word* line, std::int64_t index, Vector vector) {
    hn::Store(vector, WordTag(), line + (index * lane_count));
}

HWY_INLINE Vector load_lanes(const LaneWords& words) {
    return hn::LoadU(WordTag(), words.data());
}

/// Adds two vectors to one binary digit of a count for each bit, and returns the carry.
HWY_INLINE Vector add_pair(Vector& digit, Vector a, Vector b) {
    const Vector differ = unfused(hn::Xor(a, b));
    const Vector carry = select_bits(differ, digit, a);
    digit = hn::Xor(digit, differ);
    return carry;
}

/// Gives each lane what its neighbour across the seam holds, dead edge or not.
HWY_INLINE Vector across_seam(const Seam& seam, Vector vector) {
    return hn::TableLookupLanes(vector, hn::SetTableIndices(WordTag(), seam.source.data()));
}

/// Gives each chunk the bit of the chunk on its left.
template <Rim rim>
HWY_INLINE Vector from_left(const LineLayout& layout, Vector vector) {
    if constexpr (rim == Rim::dead) {
        return hn::ShiftLeft<1>(vector);
    } else if constexpr (rim == Rim::wrap) {
        return hn::RotateRight<63>(vector);
    } else if constexpr (rim == Rim::linked) {
        return and_xor(hn::ShiftRight<63>(across_seam(layout.left, vector)),
                       load_lanes(layout.left.present), hn::ShiftLeft<1>(vector));
    } else {
        return hn::And(vector, load_lanes(layout.left.present));
    }
}

/// Gives each chunk the bit of the chunk on its right.
template <Rim rim>
HWY_INLINE Vector from_right(const LineLayout& layout, Vector vector) {
    if constexpr (rim == Rim::dead) {
        return hn::ShiftRight<1>(vector);
    } else if constexpr (rim == Rim::wrap) {
        return hn::RotateRight<1>(vector);
    } else if constexpr (rim == Rim::linked) {
        return and_xor(hn::ShiftLeft<63>(across_seam(layout.right, vector)),
                       load_lanes(layout.right.present), hn::ShiftRight<1>(vector));
    } else {
        return hn::And(vector, load_lanes(layout.right.present));
    }
}

/// The last cell of each chunk, where vector `last` ends the line.
template <bool has_short_chunks>
HWY_INLINE Vector chunk_ends(const LineLayout& layout, const Word* line, std::int64_t last) {
    if constexpr (has_short_chunks) {
        return select_bits(load_lanes(layout.short_chunks), load_at(line, last - 1),
                           load_at(line, last));
    } else {
        return load_at(line, last);
    }
}

/// Renews the copies in the spare places of short chunks.
template <Rim rim>
HWY_INLINE void fill_short_chunks(const LineLayout& layout, Word* line) {
    const std::int64_t last = layout.length - 1;
    store_at(line, last,
             select_bits(load_lanes(layout.short_chunks), from_right<rim>(layout, load_at(line, 0)),
                         load_at(line, last)));
}

/// The moves for `Rim::narrow`. They leave stray bits past the width, which `within` clears.
class NarrowRim {
public:
    HWY_INLINE explicit NarrowRim(const LineLayout& layout)
        : last_(broadcast(layout.width - 1)), wraps_(load_lanes(layout.left.present)),
          cells_(broadcast(low_bits(layout.width))) {}

    HWY_INLINE Vector from_left(Vector row) const {
#if HWY_TARGET == HWY_WASM // It has no shift of each word by a count of its own.
        const Vector wrapped = hn::ShiftRightSame(row, static_cast<int>(hn::GetLane(last_)));
#else
        const Vector wrapped = hn::Shr(row, last_);
#endif
        return and_xor(wrapped, wraps_, hn::ShiftLeft<1>(row));
    }
    HWY_INLINE Vector from_right(Vector row) const {
#if HWY_TARGET == HWY_WASM
        const Vector wrapped = hn::ShiftLeftSame(row, static_cast<int>(hn::GetLane(last_)));
#else
        const Vector wrapped = hn::Shl(row, last_);
#endif
        return and_xor(wrapped, wraps_, hn::ShiftRight<1>(row));
    }
    HWY_INLINE Vector within(Vector row) const { return hn::And(row, cells_); }

private:
    Vector last_;
    Vector wraps_;
    Vector cells_;
};

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
