#include "engine/dense/sliced/slab.hpp"

#include <algorithm>
#include <utility>

#include "engine/dense/sliced/survey.hpp"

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

/// Asks for the lines ahead of the wavefront, a share at each generation, so that they arrive while
/// the gates are busy. The processor would fetch a whole tile only when it is wanted.
class Prefetcher {
public:
    Prefetcher(std::span<Word* const> lines, std::int64_t length, std::int64_t share)
        : lines_(lines), length_(length), share_(share) {}

    HWY_INLINE void fetch_share() {
        for (std::int64_t i = 0; i < share_ && !lines_.empty(); ++i) {
            __builtin_prefetch(lines_.front() + (vector_ * lane_count), 0, 2);
            if (++vector_ == length_) {
                vector_ = 0;
                lines_ = lines_.subspan(1);
            }
        }
    }

private:
    std::span<Word* const> lines_;
    std::int64_t length_;
    std::int64_t share_;
    std::int64_t vector_ = 0;
};

void run_wavefront(const Slab& slab, SlotStepper step, const Pass& pass, std::int64_t tile) {
    const std::int64_t depth = pass.generations;
    const LineLayout& layout = slab.layout;
    Word* const* const slots = slab.lines().data() - depth;
    const std::int64_t total = slab.bands.longest() + (2 * depth);
    const std::int64_t last_band_rows = slab.bands.size(layout.bands() - 1);
    constexpr std::size_t cached_words = 3 << 17; // 3 MiB, below which asking only costs time.
    const bool is_far = depth > 1 && total * layout.words() > cached_words;
    const std::int64_t share = is_far ? ((tile * layout.length) + depth - 1) / depth : 0;
    for (std::int64_t front = 0; front < total - 2; front += tile) {
        Prefetcher ahead({slots + std::min(front + tile + 2, total), slots + total}, layout.length,
                         share);
        for (std::int64_t done = 0; done < depth; ++done) {
            ahead.fetch_share();
            const std::int64_t first = std::max<std::int64_t>(0, front - (2 * done));
            const std::int64_t end = std::min(front + tile, total - 2) - (2 * done);
            if (first >= end) {
                break;
            }
            if (pass.coefficients != nullptr) {
                step_with_own_rules(pass.coefficients, layout, slots + first, end - first);
            } else {
                step(pass.rule->from(pass.from_odd_generation != (done % 2 != 0)), layout,
                     slots + first, end - first);
            }

            // Nothing lives in the row beyond a dead edge, so what is further out does not matter.
            const std::int64_t halo_left = depth - done - 1;
            const auto is_fresh = [&](std::int64_t slot) { return slot >= first && slot < end; };
            if (slab.dead_above && is_fresh(halo_left - 1)) {
                keep_lanes(slots[halo_left - 1], layout.length, slab.up.present);
            }
            if (slab.dead_below && is_fresh(halo_left + last_band_rows)) {
                keep_lanes(slots[halo_left + last_band_rows], layout.length, slab.down.present);
            }
            if (pass.populations != nullptr) {
                pass.populations[done] += detail::count_lines(
                    slab, slots + halo_left, std::max<std::int64_t>(0, first - halo_left),
                    std::min(slab.bands.longest(), end - halo_left));
            }
        }
    }
}

HWY_INLINE void drift_up(Slab& slab, std::int64_t lines) {
    slab.origin -= lines;
    if (std::cmp_less(slab.origin, slab.max_depth)) {
        slab.origin += slab.slots.size() / 2;
    }
}

/// For a lone slab that is one tile, on which a wavefront's bookkeeping would cost a twentieth.
void advance_small_slab(Slab& slab, SlotStepper step, const Pass& pass) {
    for (std::int64_t done = 0; done < pass.generations; ++done) {
        fill_halos(slab, 1, nullptr, nullptr);
        step(pass.rule->from(pass.from_odd_generation != (done % 2 != 0)), slab.layout,
             slab.lines().data() - 1, slab.bands.longest());
        drift_up(slab, 1);
    }
}

void advance_slab(Slab& slab, const Pass& pass) {
    constexpr std::size_t tile_bytes = 24 << 10; // Most of the smallest first-level cache in use.
    const auto lines_that_fit =
        static_cast<std::int64_t>(tile_bytes / sizeof(Word) / slab.layout.words());
    const std::int64_t tile = std::max<std::int64_t>(4, (lines_that_fit - 2) / 4 * 4);
    if (pass.coefficients == nullptr) {
        pass.rule->count(pass.generations * slab.bands.longest() * slab.layout.length);
    }
    const SlotStepper step = slot_stepper_for(*pass.rule, slab.layout);
    if (slab.bands.longest() <= tile && pass.halo_above == nullptr && pass.halo_below == nullptr &&
        pass.populations == nullptr && pass.coefficients == nullptr) {
        advance_small_slab(slab, step, pass);
        return;
    }
    Pass part = pass;
    for (std::int64_t left = pass.generations; left > 0; left -= part.generations) {
        part.generations = std::min(slab.max_depth, left);
        fill_halos(slab, part.generations, pass.halo_above, pass.halo_below);
        run_wavefront(slab, step, part, tile);
        drift_up(slab, part.generations);
        part.from_odd_generation = part.from_odd_generation != (part.generations % 2 != 0);
        part.populations += part.populations == nullptr ? 0 : part.generations;
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::advance_slab(Slab& slab, const Pass& pass) {
    VIVACE_DISPATCH(advance_slab)(slab, pass);
}
#endif
