#include "engine/dense/sliced/slab.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/sliced/slab_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/sliced/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Overwrites the lanes from `first_lane` with the next row of a neighbouring slab's halo.
HWY_INLINE const Word* take_halo_row(const LineLayout& layout, const Word* halo, Word* line,
                                     std::int64_t first_lane) {
    for (std::int64_t lane = first_lane; lane < first_lane + layout.across; ++lane) {
        for (std::int64_t i = 0, length = layout.length; i < length; ++i) {
            line[(i * lane_count) + lane] = *halo++;
        }
    }
    return halo;
}

HWY_INLINE void fill_halos(const Slab& slab, std::int64_t depth, const Word* above,
                           const Word* below) {
    const LineLayout& layout = slab.layout;
    const std::int64_t length = layout.length;
    const std::int64_t height = slab.bands.longest();
    Word* const* const lines = slab.lines().data();
    const bool has_short_bands = slab.short_bands[lane_count - 1] != 0;
    const Vector short_bands = load_lanes(slab.short_bands);
    const Vector present_above = load_lanes(slab.up.present);
    const Vector present_below = load_lanes(slab.down.present);

    for (std::int64_t row = 0; row < depth; ++row) {
        const Word* const first = lines[row];
        const Word* const last = lines[height - 1 - row];
        const Word* const last_if_short = has_short_bands ? lines[height - 2 - row] : last;
        Word* const upper = lines[-1 - row];
        Word* const lower = lines[height + row];
        for (std::int64_t i = 0; i < length; ++i) {
            const Vector bottom =
                select_bits(short_bands, load_at(last_if_short, i), load_at(last, i));
            store_at(upper, i, hn::And(across_seam(slab.up, bottom), present_above));
            store_at(lower, i, hn::And(across_seam(slab.down, load_at(first, i)), present_below));
        }
        if (above != nullptr) {
            above = take_halo_row(layout, above, upper, 0);
        }
        if (below != nullptr) {
            below = take_halo_row(layout, below, lower, layout.lanes - layout.across);
        }
    }
    // A short band's lower halo starts one line sooner.
    for (std::int64_t row = height - 1; has_short_bands && row < height - 1 + depth; ++row) {
        for (std::int64_t i = 0; i < length; ++i) {
            store_at(lines[row], i,
                     select_bits(short_bands, load_at(lines[row + 1], i), load_at(lines[row], i)));
        }
    }
}

void keep_lanes(Word* line, std::int64_t length, const LaneWords& lanes) {
    const Vector kept = load_lanes(lanes);
    for (std::int64_t i = 0; i < length; ++i) {
        store_at(line, i, hn::And(load_at(line, i), kept));
    }
}

void advance_whole(Slab& slab, SlotStepper step, const Pass& pass) {
    for (std::int64_t done = 0; done < pass.generations; ++done) {
        fill_halos(slab, 1, nullptr, nullptr);
        step(pass.rule->from(pass.from_odd_generation != (done % 2 != 0)), slab.layout,
             slab.lines().data() - 1, slab.bands.longest());
        slab.drift_up(1);
    }
}

SlabKernels slab_kernels_for(const Circuit& circuit, const LineLayout& layout) {
    return {slot_stepper_for(circuit, layout), fill_halos, keep_lanes, advance_whole};
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
vivace::detail::SlabKernels vivace::detail::slab_kernels_for(const Circuit& circuit,
                                                             const LineLayout& layout) {
    return VIVACE_DISPATCH(slab_kernels_for)(circuit, layout);
}
#endif
