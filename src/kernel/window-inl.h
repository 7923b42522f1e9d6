/// A window of cells that advances in registers, for HashLife's tiles and the census's arena.
///
/// A lane holds a row. With n vectors to a window, row r is lane r / n of vector r % n. So the rows
/// above and below a vector are whole vectors too, and only the first and the last need their lanes
/// moved. Whatever comes in over an edge is wrong, and spreads inwards by a cell per generation.

#if defined(VIVACE_KERNEL_WINDOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_WINDOW_INL_H
#undef VIVACE_KERNEL_WINDOW_INL_H
#else
#define VIVACE_KERNEL_WINDOW_INL_H
#endif

#include "kernel/gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Each lane gets the row of the next lane (1) or of the one before (-1).
template <class Row, int direction>
HWY_INLINE Triple from_lane(const Triple& rows) {
#if HWY_TARGET == HWY_SCALAR
    return rows;
#else
    const hn::ScalableTag<Row> tag;
    constexpr int last = hn::MaxLanes(tag) - 1;
    const auto order =
        hn::IndicesFromVec(tag, hn::And(hn::Iota(tag, direction & last), hn::Set(tag, last)));
    const auto moved = [&](Vector cells) HWY_ATTR {
        return hn::BitCast(WordTag(), hn::TableLookupLanes(hn::BitCast(tag, cells), order));
    };
    return {moved(rows.first), moved(rows.middle), moved(rows.last),
            moved(rows.sides), moved(rows.ones),   moved(rows.twos)};
#endif
}

/// One generation. `Row` is the unsigned type that is as wide as the window.
template <class Row, class Gates, std::size_t vectors>
HWY_INLINE void step_window(const Gates& gates, std::array<Vector, vectors>& window) {
    // A bit that crosses into the next row lands on its edge, so any width of lane serves.
    const auto triple_of = [](Vector cells) HWY_ATTR {
        return Gates::triple(hn::Add(cells, cells), cells, hn::ShiftRight<1>(cells));
    };
    const Triple first = triple_of(window.front());
    const Triple last = triple_of(window.back());
    Triple before = from_lane<Row, -1>(last);
    Triple own = first;
#pragma GCC unroll 6
    for (std::size_t i = 0; i + 2 < vectors; ++i) {
        const Triple after = triple_of(window[i + 1]);
        window[i] = gates.next(before, own, after);
        before = own;
        own = after;
    }
    window[vectors - 2] = gates.next(before, own, last);
    window.back() = gates.next(own, last, from_lane<Row, 1>(first));
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
