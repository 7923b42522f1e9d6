/// Where cells of a byte each are, and where they have changed.
#include <algorithm>
#include <array>
#include <bit>

#include "kernel/states/cell_kernel.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "kernel/states/survey_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

constexpr hn::ScalableTag<std::uint8_t> cell_tag;
constexpr int cell_lanes = hn::MaxLanes(cell_tag);
using Bytes = hn::Vec<hn::ScalableTag<std::uint8_t>>;

/// The box around the lanes that are not 0 in what `visit(x, y, is_last_in_row)` gives.
template <class Visit>
HWY_INLINE Box outline(int width, int height, const Visit& visit) {
    const Bytes zero = hn::Zero(cell_tag);
    const int last = std::max(width - 1, 0) / cell_lanes * cell_lanes;
    HWY_ALIGN std::array<std::uint8_t, widest_survey> columns;
    for (int x = 0; x < last; x += cell_lanes) {
        hn::Store(zero, cell_tag, &columns[x]);
    }
    Bytes last_columns = zero; // In a register, since most patches have no others.
    Box box{width, height, 0, 0};
    for (int y = 0; y < height; ++y) {
        Bytes row = zero;
        for (int x = 0; x < last; x += cell_lanes) {
            const Bytes some = visit(x, y, false);
            hn::Store(hn::Or(hn::Load(cell_tag, &columns[x]), some), cell_tag, &columns[x]);
            row = hn::Or(row, some);
        }
        const Bytes some = visit(last, y, true);
        last_columns = hn::Or(last_columns, some);
        const bool none = hn::AllTrue(cell_tag, hn::Eq(hn::Or(row, some), zero));
        box.top = std::min<std::int64_t>(box.top, none ? height : y);
        box.bottom = std::max<std::int64_t>(box.bottom, none ? 0 : y + 1);
    }
    hn::Store(last_columns, cell_tag, &columns[last]);
    for (int x = 0; x <= last; x += cell_lanes) {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(cell_tag, hn::Ne(hn::Load(cell_tag, &columns[x]), zero), bits.data());
        if (const auto mask = std::bit_cast<std::uint64_t>(bits); mask != 0) {
            box.left = std::min<std::int64_t>(box.left, x + std::countr_zero(mask));
            box.right = x + static_cast<std::int64_t>(std::bit_width(mask));
        }
    }
    return box;
}

} // namespace

Box store_changed_cells(const CellPatch& given) {
    const CellPatch patch = given;
    const auto inside = hn::FirstN(cell_tag, ((patch.width - 1) % cell_lanes) + 1);
    return outline(patch.width, patch.height, [&](int x, int y, bool is_last) HWY_ATTR {
        std::uint8_t* const out = patch.out + (y * patch.out_stride) + x;
        const Bytes old = hn::LoadU(cell_tag, out);
        const Bytes fresh = hn::LoadU(cell_tag, patch.in + (y * patch.in_stride) + x);
        const Bytes kept = is_last ? hn::IfThenElse(inside, fresh, old) : fresh;
        hn::StoreU(kept, cell_tag, out);
        return hn::Xor(old, kept);
    });
}

CellSurvey survey_square(const std::uint8_t* cells, int side) {
    std::size_t population = 0;
    const Box bounds = outline(side, side, [&](int x, std::ptrdiff_t y, bool /*is_last*/) HWY_ATTR {
        const Bytes some = hn::LoadU(cell_tag, cells + (y * side) + x);
        population += hn::CountTrue(cell_tag, hn::Ne(some, hn::Zero(cell_tag)));
        return some;
    });
    return {static_cast<std::int64_t>(population), bounds};
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

Box store_changes(const CellPatch& patch) {
    return VIVACE_DISPATCH(store_changed_cells)(patch);
}

CellSurvey survey_square(const std::uint8_t* cells, int side) {
    return VIVACE_DISPATCH(survey_square)(cells, side);
}

} // namespace vivace::detail
#endif
