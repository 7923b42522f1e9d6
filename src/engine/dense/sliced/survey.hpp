/// What can be learnt of a slab's cells where they lie, without putting them back in rows.
#pragma once

#include <cstdint>
#include <optional>

#include <vivace/geometry.hpp>

#include "engine/dense/sliced/slab.hpp"

namespace vivace::detail {

/// The live cells in `lines[first]` up to `lines[end]`, where `lines` stand for the slab's own.
std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first,
                         std::int64_t end);

/// From the slab's top-left cell. It reads only a few lines if cells touch every edge.
std::optional<Rect> slab_bounds(const Slab& slab);

/// Equal for equal cells in slabs of the same shape.
std::uint64_t slab_fingerprint(const Slab& slab);

} // namespace vivace::detail
