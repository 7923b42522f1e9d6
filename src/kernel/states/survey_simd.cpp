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

/// Makes `box` reach each lane of `columns` that is not 0, where the first lane is column `x`.
HWY_INLINE void widen_to_columns(Box& box, Bytes columns, int x) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(cell_tag, hn::Ne(columns, hn::Zero(cell_tag)), bits.data());
    if (const auto mask = std::bit_cast<std::uint64_t>(bits); mask != 0) {
        box.left = std::min<std::int64_t>(box.left, x + std::countr_zero(mask));
        box.right = std::max<std::int64_t>(box.right, x + std::bit_width(mask));
    }
}

/// The processor fetches ahead along only so many rows at once.
int rows_to_visit_together(int width, int height) {
    return width > 2 * cell_row_slack ? 8 : height;
}

} // namespace

Box store_changed_cells(const CellPatch& given) {
    const CellPatch patch = given;
    const int band = rows_to_visit_together(patch.width, patch.height);
    Box changed{patch.width, patch.height, 0, 0};
    for (int top = 0; top < patch.height; top += band) {
        const int bottom = std::min(top + band, patch.height);
        for (int x = 0; x < patch.width; x += cell_lanes) {
            const auto inside = hn::FirstN(cell_tag, std::min(patch.width - x, cell_lanes));
            Bytes columns = hn::Zero(cell_tag);
            for (int y = top; y < bottom; ++y) {
                std::uint8_t* const out = patch.out + (y * patch.out_stride) + x;
                const Bytes old = hn::LoadU(cell_tag, out);
                const Bytes fresh = hn::IfThenElse(
                    inside, hn::LoadU(cell_tag, patch.in + (y * patch.in_stride) + x), old);
                hn::StoreU(fresh, cell_tag, out);
                columns = hn::Or(columns, hn::Xor(old, fresh));
                const bool same = hn::AllTrue(cell_tag, hn::Eq(old, fresh));
                changed.top = std::min<std::int64_t>(changed.top, same ? patch.height : y);
                changed.bottom = std::max<std::int64_t>(changed.bottom, same ? 0 : y + 1);
            }
            widen_to_columns(changed, columns, x);
        }
    }
    return changed;
}

CellSurvey survey_square(const std::uint8_t* cells, int side) {
    const int band = rows_to_visit_together(side, side);
    CellSurvey survey{0, {side, side, 0, 0}};
    Box& box = survey.bounds;
    for (int top = 0; top < side; top += band) {
        for (int x = 0; x < side; x += cell_lanes) {
            Bytes columns = hn::Zero(cell_tag);
            for (std::int64_t y = top; y < top + band; ++y) {
                const Bytes some = hn::LoadU(cell_tag, cells + (y * side) + x);
                const auto count = static_cast<std::int64_t>(
                    hn::CountTrue(cell_tag, hn::Ne(some, hn::Zero(cell_tag))));
                survey.population += count;
                columns = hn::Or(columns, some);
                box.top = std::min<std::int64_t>(box.top, count == 0 ? side : y);
                box.bottom = std::max<std::int64_t>(box.bottom, count == 0 ? 0 : y + 1);
            }
            widen_to_columns(box, columns, x);
        }
    }
    return survey;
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
