#include "engine/dense/sliced/slab.hpp"

#include <algorithm>
#include <memory>

#include "engine/dense/sliced/survey.hpp"

namespace vivace::detail {
namespace {

void copy_lines(const Slab& slab, std::span<Word* const> lines, Word* copy) {
    while (!lines.empty()) {
        const std::size_t run = slab.adjoining(lines);
        copy = std::copy_n(lines.front(), run * slab.layout.words(), copy);
        lines = lines.subspan(run);
    }
}

/// `before` is null unless the pass counts changes.
void run_wavefront(const Slab& slab, const SlabKernels& kernels, const Pass& pass,
                   std::int64_t tile, Word* before) {
    const std::int64_t depth = pass.generations;
    const LineLayout& layout = slab.layout;
    Word* const* const slots = slab.lines().data() - depth;
    const std::int64_t total = slab.bands.longest() + (2 * depth);
    const std::int64_t last_band_rows = slab.bands.size(layout.bands() - 1);
    constexpr std::size_t cached_words = 3 << 17; // 3 MiB, below which asking only costs time.
    const bool is_far = depth > 1 && total * layout.words() > cached_words;
    const std::int64_t share = is_far ? ((tile * layout.length) + depth - 1) / depth : 0;
    for (std::int64_t front = 0; front < total - 2; front += tile) {
        std::int64_t line_ahead = front + tile + 2;
        std::int64_t vector_ahead = 0;
        for (std::int64_t done = 0; done < depth; ++done) {
            // The next tile is asked for a share at a time, and arrives while the gates are busy.
            for (std::int64_t i = 0; i < share && line_ahead < total; ++i) {
                __builtin_prefetch(slots[line_ahead] + (vector_ahead * layout.lanes), 0, 2);
                if (++vector_ahead == layout.length) {
                    vector_ahead = 0;
                    ++line_ahead;
                }
            }
            const std::int64_t first = std::max<std::int64_t>(0, front - (2 * done));
            const std::int64_t end = std::min(front + tile, total - 2) - (2 * done);
            if (first >= end) {
                break;
            }
            const std::int64_t halo_left = depth - done - 1;
            const std::int64_t own_first = std::max<std::int64_t>(0, first - halo_left);
            const std::int64_t own_end =
                std::clamp(end - halo_left, own_first, std::max(own_first, slab.bands.longest()));
            Word* const* const lines = slots + halo_left;
            if (before != nullptr) {
                copy_lines(slab, {lines + own_first + 1, lines + own_end + 1}, before);
            }
            kernels.step(pass.rule->from(pass.from_odd_generation != (done % 2 != 0)), layout,
                         slots + first, end - first);

            // Nothing lives in the row beyond a dead edge, so what is further out does not matter.
            const auto is_fresh = [&](std::int64_t slot) { return slot >= first && slot < end; };
            if (slab.dead_above && is_fresh(halo_left - 1)) {
                kernels.keep_lanes(slots[halo_left - 1], layout.length, slab.up.present);
            }
            if (slab.dead_below && is_fresh(halo_left + last_band_rows)) {
                kernels.keep_lanes(slots[halo_left + last_band_rows], layout.length,
                                   slab.down.present);
            }
            if (pass.counts.populations != nullptr) {
                pass.counts.populations[done] += count_lines(slab, lines, own_first, own_end);
            }
            if (pass.counts.activity != nullptr) {
                pass.counts.activity[done] += count_lines(slab, lines, own_first, own_end, before);
            } else if (pass.changes != nullptr) {
                tally_lines(slab, {lines + own_first, lines + own_end}, before, *pass.changes);
            }
        }
    }
}

} // namespace

Slab::Slab(const LineLayout& line_layout, std::int64_t rows, std::int64_t greatest_depth,
           Beyond above, Beyond below, std::span<Word> memory)
    : layout(line_layout), bands(rows, layout.bands()), max_depth(greatest_depth),
      origin(max_depth), dead_above(above == Beyond::dead), dead_below(below == Beyond::dead) {
    const bool apart = layout.rim == Rim::apart;
    const std::int64_t step = apart ? 0 : layout.across;
    for (std::int64_t lane = 0; lane < layout.lanes; ++lane) {
        const std::int64_t band = lane / layout.across;
        short_bands[lane] = bands.is_short(band) ? ~Word{0} : 0;
        up.source[lane] = (lane + layout.lanes - step) % layout.lanes;
        down.source[lane] = (lane + step) % layout.lanes;
        up.present[lane] = dead_above && (apart || band == 0) ? 0 : ~Word{0};
        down.present[lane] = dead_below && (apart || band == layout.bands() - 1) ? 0 : ~Word{0};
    }

    const std::size_t ring = bands.longest() + (2 * max_depth);
    const std::size_t line_bytes = layout.words() * sizeof(Word);
    void* start = memory.data();
    std::size_t space = memory.size_bytes();
    const bool any_fits = std::align(Pages::alignment, line_bytes, start, space) != nullptr;
    const std::size_t borrowed = any_fits ? std::min(ring, space / line_bytes) : 0;
    own_memory = Pages((ring - borrowed) * line_bytes);
    slots.resize(2 * ring);
    for (std::size_t slot = 0; slot < ring; ++slot) {
        slots[slot] = slots[ring + slot] =
            slot < borrowed ? static_cast<Word*>(start) + (slot * layout.words())
                            : own_memory.as<Word>() + ((slot - borrowed) * layout.words());
    }
}

void Slab::give_halos(Word* top, Word* bottom) const {
    const std::int64_t last_row = bands.size(layout.bands() - 1) - 1;
    const std::int64_t lanes = layout.lanes;
    const std::int64_t length = layout.length;
    for (std::int64_t depth = 0; depth < max_depth; ++depth) {
        for (std::int64_t column = 0; column < layout.across; ++column) {
            const Word* const first = lines()[depth] + column;
            const Word* const last = lines()[last_row - depth] + lanes - layout.across + column;
            for (std::int64_t i = 0; i < length; ++i) {
                *top++ = first[i * lanes];
                *bottom++ = last[i * lanes];
            }
        }
    }
}

std::size_t Slab::adjoining(std::span<Word* const> some_lines) const {
    const std::size_t words = layout.words();
    std::size_t count = 1;
    while (count < some_lines.size() && some_lines[count] == some_lines[count - 1] + words) {
        ++count;
    }
    return count;
}

void advance_slab(Slab& slab, const Pass& pass) {
    constexpr std::size_t tile_bytes = 24 << 10; // Most of the smallest first-level cache in use.
    const std::size_t line_bytes = slab.layout.words() * sizeof(Word);
    const bool keeps_copy = pass.counts.activity != nullptr || pass.changes != nullptr;
    const auto lines_that_fit =
        static_cast<std::int64_t>(tile_bytes / line_bytes / (keeps_copy ? 2 : 1));
    const std::int64_t tile = std::max<std::int64_t>(4, (lines_that_fit - 2) / 4 * 4);
    pass.rule->count(pass.generations * slab.bands.longest() * slab.layout.length);
    const SlabKernels kernels = slab_kernels_for(pass.rule->from(false), slab.layout);
    if (slab.bands.longest() <= tile && pass.halo_above == nullptr && pass.halo_below == nullptr &&
        pass.counts.empty() && !keeps_copy) {
        kernels.advance_whole(slab, kernels.step, pass);
        return;
    }
    if (keeps_copy && slab.earlier_tile.size() == 0) {
        slab.earlier_tile = Pages(tile * line_bytes);
    }
    Pass part = pass;
    for (std::int64_t left = pass.generations; left > 0; left -= part.generations) {
        part.generations = std::min(slab.max_depth, left);
        kernels.fill_halos(slab, part.generations, pass.halo_above, pass.halo_below);
        run_wavefront(slab, kernels, part, tile,
                      keeps_copy ? slab.earlier_tile.as<Word>() : nullptr);
        slab.drift_up(part.generations);
        part.from_odd_generation = part.from_odd_generation != (part.generations % 2 != 0);
        part.counts = part.counts.after(part.generations);
    }
}

} // namespace vivace::detail
