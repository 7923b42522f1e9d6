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
            step_square();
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

    void step_square() const {
        const std::ptrdiff_t stride = stride_;
        const int tall = 2 * plan_.reach.dy;
        Sum* const columns = end_;
        const auto alive = [](const std::uint8_t* at) HWY_ATTR {
            return hn::IfThenElseZero(hn::Eq(load_cells(at), all(1)), all(1));
        };
        std::fill_n(columns, stride, 0);
        for (int y = 0; y < tall; ++y) {
            const std::uint8_t* const entering = input_row(y);
            for (std::ptrdiff_t x = 0; x < stride; x += lanes) {
                hn::Store(hn::Add(hn::Load(tag, columns + x), alive(entering + x)), tag,
                          columns + x);
            }
        }
        for (int y = 0; y < patch_.height; ++y) {
            const std::uint8_t* const entering = input_row(y + tall);
            const std::uint8_t* const leaving = input_row(y);
            Sum* const row = totals_ + (y % 2 * stride);
            for (std::ptrdiff_t x = 0; x < stride; x += lanes) {
                const Vector counts = hn::Add(hn::Load(tag, columns + x), alive(entering + x));
                hn::Store(counts, tag, row + x);
                hn::Store(hn::Sub(counts, alive(leaving + x)), tag, columns + x);
            }
            if (y % 2 == 1 || y + 1 == patch_.height) {
                total_along({1, 0});
                decide_two_rows(y - (y % 2), totals_);
            }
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
        if (direction.dy == 0 && lanes > 1) {
            total_within_vectors(direction.dx);
            return;
        }
        const std::ptrdiff_t back = (direction.dy * stride_) + direction.dx;
        for (Sum *at = totals_, *end = end_; at != end; at += lanes) {
            hn::Store(hn::Add(hn::Load(tag, at), hn::LoadU(tag, at - back)), tag, at);
        }
    }

    /// For a step of 1 or 2. A first pass totals within each block of 16 bytes, and notes the
    /// blocks' sums; a second adds all the blocks before. Loading those is cheaper than shuffling.
    void total_within_vectors([[maybe_unused]] int back) const {
#if HWY_TARGET != HWY_SCALAR
        constexpr int block = 16 / sizeof(Sum);
        constexpr std::ptrdiff_t stretch = 2048;
        const hn::Repartition<std::uint8_t, Tag> byte_tag;
        const auto tail_bytes = static_cast<std::uint8_t>(back * sizeof(Sum));
        const auto tail_of_block =
            hn::Or(hn::And(hn::Iota(byte_tag, 0), hn::Set(byte_tag, tail_bytes - 1)),
                   hn::Set(byte_tag, 16 - tail_bytes));
        HWY_ALIGN Sum noted[lanes + stretch];
        Sum* const block_sums = noted + lanes;
        hn::Store(all(0), tag, noted);
        Vector before = all(0);
        for (Sum *at = totals_, *end = end_; at != end;) {
            const std::ptrdiff_t count = std::min(end - at, stretch);
            for (std::ptrdiff_t x = 0; x < count; x += lanes) {
                Vector v = hn::Load(tag, at + x);
                if (back == 1) {
                    v = hn::Add(v, hn::ShiftLeftLanes<1>(tag, v));
                }
                v = hn::Add(v, hn::ShiftLeftLanes<2>(tag, v));
                if constexpr (block == 8) {
                    v = hn::Add(v, hn::ShiftLeftLanes<4>(tag, v));
                }
                hn::Store(v, tag, at + x);
                hn::Store(
                    hn::BitCast(tag, hn::TableLookupBytes(hn::BitCast(byte_tag, v), tail_of_block)),
                    tag, block_sums + x);
            }
            for (std::ptrdiff_t x = 0; x < count; x += lanes) {
                Vector passed = hn::Load(tag, block_sums + x - lanes);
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
        if (plan_.is_square) {
            decide_two_rows(y, [row, down, reach = plan_.reach.dx](int x) HWY_ATTR {
                const auto across = [&](const Sum* at) HWY_ATTR {
                    return hn::Sub(hn::LoadU(tag, at + reach), hn::LoadU(tag, at - reach - 1));
                };
                return Pair{across(row + x), across(row + x + down)};
            });
            return;
        }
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
