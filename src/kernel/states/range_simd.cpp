/// The kernel for a `RangeRule`; range_plan.hpp gives the method.
#include <algorithm>
#include <array>
#include <concepts>
#include <span>

#include "kernel/states/cell_kernel.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "kernel/states/range_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

/// Adds to each number the total that lies `back` before it, which is 1 or 2. A first pass totals
/// within each block of 16 bytes, and notes the blocks' sums; a second adds all the blocks before.
/// Loading those is cheaper than shuffling.
template <class Number>
void total_along_row(Number* at, const Number* end, int back) {
#if HWY_TARGET == HWY_SCALAR
    for (at += back; at != end; ++at) {
        *at = static_cast<Number>(static_cast<std::int64_t>(*at) + at[-back]);
    }
#else
    const hn::ScalableTag<Number> tag;
    const hn::ScalableTag<std::uint8_t> byte_tag;
    constexpr int lanes = hn::MaxLanes(tag);
    constexpr int block = 16 / sizeof(Number);
    constexpr std::ptrdiff_t stretch = 2048;
    const auto tail_bytes = static_cast<std::uint8_t>(back * sizeof(Number));
    const auto tail_of_block =
        hn::Or(hn::And(hn::Iota(byte_tag, 0), hn::Set(byte_tag, tail_bytes - 1)),
               hn::Set(byte_tag, 16 - tail_bytes));
    HWY_ALIGN Number noted[lanes + stretch];
    Number* const block_sums = noted + lanes;
    auto before = hn::Zero(tag);
    hn::Store(before, tag, noted);
    while (at != end) {
        const std::ptrdiff_t count = std::min(end - at, stretch);
        for (std::ptrdiff_t x = 0; x < count; x += lanes) {
            auto v = hn::Load(tag, at + x);
            if (back == 1) {
                v = hn::Add(v, hn::ShiftLeftLanes<1>(tag, v));
            }
            v = hn::Add(v, hn::ShiftLeftLanes<2>(tag, v));
            if constexpr (block > 4) {
                v = hn::Add(v, hn::ShiftLeftLanes<4>(tag, v));
            }
            if constexpr (block > 8) {
                v = hn::Add(v, hn::ShiftLeftLanes<8>(tag, v));
            }
            hn::Store(v, tag, at + x);
            hn::Store(
                hn::BitCast(tag, hn::TableLookupBytes(hn::BitCast(byte_tag, v), tail_of_block)),
                tag, block_sums + x);
        }
        for (std::ptrdiff_t x = 0; x < count; x += lanes) {
            auto passed = hn::Load(tag, block_sums + x - lanes);
#pragma GCC unroll 4
            for (int behind = block; behind < lanes; behind += block) {
                passed = hn::Add(passed, hn::LoadU(tag, block_sums + x - behind));
            }
            before = hn::Add(before, passed);
            hn::Store(hn::Add(hn::Load(tag, at + x), before), tag, at + x);
        }
        hn::Store(hn::Load(tag, block_sums + count - lanes), tag, noted);
        at += count;
    }
#endif
}

template <class Tag, class Number>
HWY_INLINE hn::Vec<Tag> widened(Tag tag, hn::Vec<hn::Rebind<Number, Tag>> numbers) {
    if constexpr (sizeof(Number) == sizeof(hn::TFromD<Tag>)) {
        return hn::BitCast(tag, numbers);
    } else {
        return hn::PromoteTo(tag, numbers);
    }
}

/// 1 for each cell in state 1, and else 0.
template <class Tag>
HWY_INLINE hn::Vec<Tag> live_cells(Tag tag, const std::uint8_t* at) {
    const auto cells =
        widened<Tag, std::uint8_t>(tag, hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), at));
    return hn::IfThenElseZero(hn::Eq(cells, hn::Set(tag, 1)), hn::Set(tag, 1));
}

template <class Sum>
class RangeSums {
public:
    RangeSums(const RangePlan& plan, const CellPatch& patch, void* scratch)
        : plan_(plan), patch_(patch), stride_(plan.stride(patch.width)),
          totals_(static_cast<Sum*>(scratch) + (RangePlan::rows_above * stride_)),
          end_(totals_ + (plan.rows_of_totals(patch.height) * stride_)) {
        std::fill(static_cast<Sum*>(scratch), totals_, 0);
    }

    void step() const {
        if (plan_.is_square) {
            const bool fits_bytes = (2 * plan_.reach.dx) + 1 <= INT8_MAX;
            fits_bytes ? step_square<std::int8_t>() : step_square<std::int16_t>();
            return;
        }
        weigh_cells();
        for (const CellOffset direction : plan_.directions) {
            total_along(direction);
        }
        for (int y = 0; y < patch_.height; y += 2) {
            decide_two_rows(y, totals_ + ((y + plan_.reach.dy) * stride_));
        }
    }

private:
    using Tag = hn::ScalableTag<Sum>;
    using Vector = hn::Vec<Tag>;
    static constexpr Tag tag{};
    static constexpr hn::Rebind<std::uint8_t, Tag> cell_tag{};
    static constexpr int lanes = hn::MaxLanes(tag);

    static HWY_INLINE Vector all(std::int64_t value) {
        return hn::Set(tag, static_cast<Sum>(value));
    }
    static HWY_INLINE Vector load_cells(const std::uint8_t* at) {
        return hn::PromoteTo(tag, hn::LoadU(cell_tag, at));
    }

    /// The row of input `y` rows below the first that any cell looks at.
    const std::uint8_t* input_row(int y) const {
        return patch_.in + ((y - plan_.reach.dy) * patch_.in_stride) - plan_.reach.dx;
    }

    /// The sum of each stretch as wide as the square, from the totals along a row.
    template <class Number>
    static HWY_INLINE Vector across(const Number* totals, int wide) {
        const hn::Rebind<Number, Tag> narrow;
        return widened<Tag, Number>(
            tag, hn::Sub(hn::LoadU(narrow, totals + wide - 1), hn::LoadU(narrow, totals - 1)));
    }

    /// Gives the first row's sums.
    void start_square(Sum* sums) const {
        Sum* const columns = totals_;
        std::fill_n(columns, stride_, 0);
        for (int y = 0; y <= 2 * plan_.reach.dy; ++y) {
            const std::uint8_t* const cells = input_row(y);
            for (std::ptrdiff_t x = 0, end = stride_; x < end; x += lanes) {
                hn::Store(hn::Add(hn::Load(tag, columns + x), live_cells(tag, cells + x)), tag,
                          columns + x);
            }
        }
        total_along_row(columns, columns + stride_, 1);
        for (int x = 0; x < patch_.width; x += lanes) {
            hn::Store(across(columns + x, (2 * plan_.reach.dx) + 1), tag, sums + x);
        }
    }

    /// A `Change` holds what one row adds to a sum, or takes from it.
    template <class Change>
    void step_square() const {
        const hn::ScalableTag<Change> change_tag;
        const auto length =
            static_cast<std::ptrdiff_t>(hwy::RoundUpTo(stride_, hn::Lanes(change_tag)));
        const int wide = (2 * plan_.reach.dx) + 1;
        auto* const changes = reinterpret_cast<Change*>(totals_);
        Sum* const sums = end_;
        start_square(sums);
        for (int top = 0; top < patch_.height; top += 2) {
            for (const int y : {top, top + 1}) {
                const bool moves = y > 0 && y < patch_.height;
                const std::uint8_t* const entering =
                    input_row(moves ? y + (2 * plan_.reach.dy) : 0);
                const std::uint8_t* const leaving = input_row(moves ? y - 1 : 0);
                Change* const row = changes + ((y - top) * length);
                for (std::ptrdiff_t x = 0; x < length; x += hn::Lanes(change_tag)) {
                    hn::Store(hn::Sub(live_cells(change_tag, entering + x),
                                      live_cells(change_tag, leaving + x)),
                              change_tag, row + x);
                }
            }
            total_along_row(changes, changes + (2 * length), 1);
            decide_two_rows(top, [=](int x) HWY_ATTR {
                const Vector upper = hn::Add(hn::Load(tag, sums + x), across(changes + x, wide));
                const Vector lower = hn::Add(upper, across(changes + length + x, wide));
                hn::Store(lower, tag, sums + x);
                return Pair{upper, lower};
            });
        }
    }

    void weigh_cells() const {
        const std::ptrdiff_t stride = stride_;
        const std::ptrdiff_t in_stride = patch_.in_stride;
        for (const auto [state, weight] : plan_.counted) {
            const Vector wanted = all(state);
            const Vector worth = all(weight);
            const std::uint8_t* in = input_row(0);
            for (Sum *row = totals_, *end = end_; row != end; row += stride, in += in_stride) {
                for (std::ptrdiff_t x = 0; x < stride; x += lanes) {
                    const Vector others = state == 1 ? all(0) : hn::Load(tag, row + x);
                    hn::Store(hn::IfThenElse(hn::Eq(load_cells(in + x), wanted), worth, others),
                              tag, row + x);
                }
            }
        }
    }

    void total_along(CellOffset direction) const {
        if (direction.dy == 0) {
            total_along_row(totals_, end_, direction.dx);
            return;
        }
        const std::ptrdiff_t back = (direction.dy * stride_) + direction.dx;
        for (Sum *at = totals_, *end = end_; at != end; at += lanes) {
            hn::Store(hn::Add(hn::Load(tag, at), hn::LoadU(tag, at - back)), tag, at);
        }
    }

    /// Two rows at a time, which halves the cost of going through the terms.
    struct Pair {
        Vector upper;
        Vector lower;
    };

    HWY_INLINE Pair sums_at(const Sum* at, std::ptrdiff_t down,
                            const std::vector<RangePlan::Term>& terms) const {
        Pair sums{all(0), all(0)};
        for (const RangePlan::Term& term : terms) {
            const Sum* const total = at + (term.place.dy * stride_) + term.place.dx;
            const Vector weight = all(term.weight);
            sums = {hn::Add(sums.upper, hn::Mul(hn::LoadU(tag, total), weight)),
                    hn::Add(sums.lower, hn::Mul(hn::LoadU(tag, total + down), weight))};
        }
        return sums;
    }

    /// `totals` is the row of them that lies level with row `y` of the patch.
    void decide_two_rows(int y, const Sum* totals) const {
        const Sum* const row = totals + plan_.reach.dx;
        const std::ptrdiff_t down = y + 1 < patch_.height ? stride_ : 0;
        decide_two_rows(y, [&](int x) HWY_ATTR {
            const Pair sums = sums_at(row + x, down, plan_.terms);
            if (plan_.mirrored_terms.empty()) {
                return sums;
            }
            const Pair mirrored = sums_at(row + x, down, plan_.mirrored_terms);
            const auto odd =
                hn::TestBit(hn::Iota(tag, (x % 2) + (patch_.odd_corner ? 1 : 0)), all(1));
            return Pair{hn::IfThenElse(odd, mirrored.upper, sums.upper),
                        hn::IfThenElse(odd, sums.lower, mirrored.lower)};
        });
    }

    template <std::invocable<int> SumsFrom>
    HWY_INLINE void decide_two_rows(int y, const SumsFrom& sums_from) const {
        // Copies stay in registers, which stores of bytes would otherwise rule out.
        const CellPatch patch = patch_;
        const std::span<const RangePlan::Test> tests = plan_.tests[patch.odd_generation ? 1 : 0];
        const std::array first_tests = {tests[0], tests[1]};
        const Vector last_state = all(plan_.states - 1);
        const auto decide = [&](int x, int row, Vector sum) HWY_ATTR
            __attribute__((always_inline)) {
                const Vector cells = load_cells(patch.in + (row * patch.in_stride) + x);
                const auto ends_empty = hn::Or(hn::Eq(cells, all(0)), hn::Eq(cells, last_state));
                Vector next = hn::IfThenZeroElse(ends_empty, hn::Add(cells, all(1)));
                const auto apply = [&](const RangePlan::Test& test) HWY_ATTR {
                    const auto outside = hn::Gt(hn::Add(sum, all(test.shift)), all(test.highest));
                    next = hn::IfThenElse(hn::AndNot(outside, hn::Eq(cells, all(test.state))),
                                          all(1), next);
                };
                apply(first_tests[0]);
                apply(first_tests[1]);
                for (const RangePlan::Test& test : tests.subspan(2)) {
                    apply(test);
                }
                hn::StoreU(hn::DemoteTo(cell_tag, next), cell_tag,
                           patch.out + (row * patch.out_stride) + x);
            };
        for (int x = 0; x < patch.width; x += lanes) {
            const Pair sums = sums_from(x);
            decide(x, std::min(y + 1, patch.height - 1), sums.lower);
            decide(x, y, sums.upper);
        }
    }

    const RangePlan& plan_;
    const CellPatch& patch_;
    std::ptrdiff_t stride_;
    Sum* totals_;
    Sum* end_;
};

} // namespace

void step_range(const RangePlan& plan, const CellPatch& patch, void* scratch) {
    if (plan.is_wide) {
        // Half the lanes, and blocks beyond the caches, make the longest ranges dearer.
        RangeSums<std::int32_t>(plan, patch, scratch).step();
    } else {
        RangeSums<std::int16_t>(plan, patch, scratch).step();
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::step_cells(const RangePlan& plan, const CellPatch& patch, void* scratch) {
    VIVACE_DISPATCH(step_range)(plan, patch, scratch);
}
#endif
