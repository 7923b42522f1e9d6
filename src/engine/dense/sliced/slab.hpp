/// A run of rows in the bit-sliced layout, which advances several generations per pass, in place.
///
/// A pass of depth k first puts k *halo* lines above and below the slab's own, copied from the
/// neighbouring lanes and slabs. Each generation then spoils one line of halo on each side.
///
/// New line i needs old lines i - 1 to i + 1, and is written over old line i - 1, which nothing
/// later needs. So there is no second buffer; the lines just drift up through a ring of slots.
///
/// The pass is a wavefront: a tile of lines that fits the first-level cache goes through all k
/// generations, sliding up as it goes, before the next tile is touched. Main memory sees each
/// line once per pass.
///
///     generation 1    [ tile 0 ][ tile 1 ][ tile 2 ]
///     generation 2    [tile 0][ tile 1 ][ tile 2 ]
///     generation 3    [ t0 ][ tile 1 ][ tile 2 ]
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/system/pages.hpp"
#include "engine/dense/counts.hpp"
#include "engine/dense/sliced/line_layout.hpp"
#include "kernel/circuit.hpp"

namespace vivace::detail {

/// What lies above or below a slab.
enum class Beyond : std::uint8_t {
    dead,
    own_far_edge, ///< The slab is a whole torus.
    other_slab,
};

struct Slab {
    /// Takes its lines from `memory` as far as that goes, and allocates the rest, without touching
    /// `memory` yet. Every band must have at least `greatest_depth` rows. Where the layout is of a
    /// stack, each band is a board, and `rows` counts them all.
    Slab(const LineLayout& line_layout, std::int64_t rows, std::int64_t greatest_depth,
         Beyond above, Beyond below, std::span<Word> memory = {});

    /// The slab's own lines. In short bands, the last one is spare.
    std::span<Word* const> lines() const {
        return {&slots[origin], static_cast<std::size_t>(bands.longest())};
    }
    /// Where a line's band belongs in `rows`, which holds the slab as an ordinary bitmap; empty for
    /// a spare line.
    std::span<Word> row_in(Bitmap& rows, std::int64_t line, std::int64_t band) const {
        return line < bands.size(band) ? rows.row(bands.start(band) + line) : std::span<Word>();
    }
    /// How many of `some_lines`, from the first, adjoin in memory.
    std::size_t adjoining(std::span<Word* const> some_lines) const;
    /// Words in the halo that one slab gives another.
    std::size_t halo_words() const { return max_depth * layout.length * layout.across; }
    /// Copies the first and the last rows, nearest the edge first, for the neighbouring slabs.
    void give_halos(Word* top, Word* bottom) const;
    void drift_up(std::int64_t count) {
        origin -= count;
        origin += origin < max_depth ? std::ssize(slots) / 2 : 0;
    }

    LineLayout layout;
    Split bands;
    std::int64_t max_depth;
    /// The ring of lines, twice over, so that any run of it is contiguous.
    std::vector<Word*> slots;
    /// The slot of line 0; at least `max_depth`.
    std::int64_t origin;
    LaneWords short_bands{};
    Seam up{};
    Seam down{};
    bool dead_above;
    bool dead_below;
    Pages own_memory;
    /// A tile's cells as they were a generation ago, once a pass has counted changes.
    Pages earlier_tile;
};

struct Tally;

struct Pass {
    const CompiledRule* rule = nullptr;
    bool from_odd_generation = false;
    /// Made in passes of the slab's greatest depth, or singly if it is one tile. With another
    /// slab's halo, one pass at most.
    std::int64_t generations = 0;
    const Word* halo_above = nullptr;
    const Word* halo_below = nullptr;
    /// Lines are counted while the wavefront has them in the cache.
    Counts counts{};
    /// For a stack, and one generation: where the cells that change are added (see survey.hpp).
    Tally* changes = nullptr;
};

void advance_slab(Slab& slab, const Pass& pass);

/// Writes the next generation into `count` slots.
using SlotStepper = void (*)(const Circuit&, const LineLayout&, Word* const* slots,
                             std::int64_t count);

/// The vector half of `advance_slab`.
struct SlabKernels {
    SlotStepper step;
    void (*fill_halos)(const Slab& slab, std::int64_t depth, const Word* above, const Word* below);
    void (*keep_lanes)(Word* line, std::int64_t length, const LaneWords& lanes);
    /// For a lone slab that is one tile, on which a wavefront's bookkeeping would cost a twentieth.
    void (*advance_whole)(Slab& slab, SlotStepper step, const Pass& pass);
};
SlabKernels slab_kernels_for(const Circuit& circuit, const LineLayout& layout);

} // namespace vivace::detail
