/// What can be learnt of a slab's cells where they lie, without putting them back in rows.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include <vivace/geometry.hpp>

#include "engine/dense/sliced/slab.hpp"

namespace vivace::detail {

/// The live cells in `lines[first]` up to `lines[end]`, where `lines` stand for the slab's own.
/// Given `before`, an earlier copy of just those lines, the cells that differ from it.
std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first, std::int64_t end,
                         const Word* before = nullptr);

/// A count for each bit of a vector, and so for each board of a stack: vector d has their digit d.
struct Tally {
    alignas(Pages::alignment) std::array<Word, word_bits * LaneWords().size()> digits{};
};

/// As `count_lines`, but adds to `tally`. The slab holds a stack.
void tally_lines(const Slab& slab, std::span<Word* const> lines, const Word* before, Tally& tally);

/// From the slab's top-left cell. It reads only a few lines if cells touch every edge.
std::optional<Rect> slab_bounds(const Slab& slab);

/// Equal for equal cells in slabs of the same shape.
std::uint64_t slab_fingerprint(const Slab& slab);

} // namespace vivace::detail
