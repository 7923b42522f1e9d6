/// One generation where each lane of a vector holds a row of cells, for the engines of the plane.
///
/// `step_rows` takes vectors in memory that hold a row each of as many separate windows.
/// `step_window` takes one window, in registers: with n vectors to it, row r is lane r / n of
/// vector r % n, so that only the first and the last need their lanes moved to find their
/// neighbours. In both, whatever comes in over an edge is wrong, and spreads inwards by a cell per
/// generation.

#if defined(VIVACE_KERNEL_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_KERNEL_ROWS_INL_H
#undef VIVACE_KERNEL_ROWS_INL_H
#else
#define VIVACE_KERNEL_ROWS_INL_H
#endif

#include "kernel/gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Room for rows that is not cleared first, which a small job would feel.
template <std::size_t count>
union RowRoom {
    HWY_INLINE RowRoom() {} // NOLINT(modernize-use-equals-default): that would be deleted.
    std::array<Vector, count> rows;
};

/// A bit that crosses into the next row lands on its edge, so any width of lane serves.
template <class Gates>
HWY_INLINE Triple triple_in_row(Vector row) {
    return Gates::triple(hn::Add(row, row), row, hn::ShiftRight<1>(row));
}

/// Advances `rows[1]` to `rows[count]`, which is even.
template <class Gates>
HWY_INLINE void step_rows(const Gates& gates, Vector* rows, std::size_t count) {
    Triple above = triple_in_row<Gates>(rows[0]);
    Triple upper = triple_in_row<Gates>(rows[1]);
    const auto step_two = [&](Vector* two) HWY_ATTR __attribute__((always_inline)) {
        const Triple lower = triple_in_row<Gates>(two[1]);
        const Triple below = triple_in_row<Gates>(two[2]);
        next_two(gates, above, upper, lower, below, two[0], two[1]);
        above = lower;
        upper = below;
    };
    Vector* const end = ++rows + count;
    // Unrolled, the triples need no moving between registers.
    for (; Gates::kind == Circuit::Kind::life && !is_fallback && rows + 4 <= end; rows += 4) {
        step_two(rows);
        step_two(rows + 2);
    }
    for (; rows < end; rows += 2) {
        step_two(rows);
    }
}

HWY_INLINE HWY_MAYBE_UNUSED void step_rows(const CompiledGates& gates, Vector* rows,
                                           std::size_t count) {
    gates.step_rows(rows, count);
}

/// Each lane gets the row of the next lane (1) or of the one before (-1).
template <class Row, int direction>
HWY_INLINE Vector from_lane(Vector rows) {
#if HWY_TARGET == HWY_SCALAR
    return rows;
#else
    const hn::ScalableTag<Row> tag;
    constexpr int last = hn::MaxLanes(tag) - 1;
    const auto order =
        hn::IndicesFromVec(tag, hn::And(hn::Iota(tag, direction & last), hn::Set(tag, last)));
    return hn::BitCast(WordTag(), hn::TableLookupLanes(hn::BitCast(tag, rows), order));
#endif
}

template <class Row, int direction>
HWY_INLINE Triple from_lane(const Triple& rows) {
    const auto moved = [](Vector cells) HWY_ATTR { return from_lane<Row, direction>(cells); };
    return {moved(rows.first), moved(rows.middle), moved(rows.last),  moved(rows.sides),
            moved(rows.ones),  moved(rows.twos),   moved(rows.uneven)};
}

/// `Row` is the unsigned type that is as wide as the window.
template <class Row, class Gates, std::size_t vectors>
HWY_INLINE void step_window(const Gates& gates, std::array<Vector, vectors>& window) {
    const Triple first = triple_in_row<Gates>(window.front());
    const Triple last = triple_in_row<Gates>(window.back());
    Triple above = from_lane<Row, -1>(last);
    Triple upper = first;
#pragma GCC unroll 3
    for (std::size_t i = 0; i + 2 < vectors; i += 2) {
        const Triple lower = triple_in_row<Gates>(window[i + 1]);
        const Triple below = triple_in_row<Gates>(window[i + 2]);
        next_two(gates, above, upper, lower, below, window[i], window[i + 1]);
        above = lower;
        upper = below;
    }
    next_two(gates, above, upper, last, from_lane<Row, 1>(first), window[vectors - 2],
             window.back());
}

template <class Row, std::size_t vectors>
HWY_INLINE void step_window(const CompiledGates& gates, std::array<Vector, vectors>& window) {
    std::array<Vector, vectors + 2> rows{from_lane<Row, -1>(window.back())};
    for (std::size_t i = 0; i < vectors; ++i) {
        rows[i + 1] = window[i];
    }
    rows.back() = from_lane<Row, 1>(window.front());
    gates.step_rows(rows.data(), vectors);
    for (std::size_t i = 0; i < vectors; ++i) {
        window[i] = rows[i + 1];
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
