/// Shapes that come back, in place or shifted: their period and their path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "analysis/objects/shape_rule.hpp"
#include "engine/recurrence/track.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

struct Orbit {
    std::int64_t period = 1;
    /// How far it moves in a period.
    Point shift{};

    bool moves() const { return shift != Point{}; }
};

constexpr std::int64_t any_width = std::numeric_limits<std::int64_t>::max();

/// Runs `shape`, which has cells, until it comes back. Gives up after `max_period` generations, or
/// on passing `max_cells`, or `widest` in width or height.
std::optional<Orbit> find_orbit(const ShapeRule& shape_rule, const Shape& shape,
                                std::int64_t max_period = std::numeric_limits<std::int64_t>::max(),
                                std::size_t max_cells = std::numeric_limits<std::size_t>::max(),
                                std::int64_t widest = any_width);

/// A periodic shape at any generation, later or earlier.
Shape shape_at(const ShapeRule& shape_rule, const Shape& shape, const Orbit& orbit,
               std::int64_t generation);

/// The cells that are alive at some time in `period` generations.
Shape envelope_of(const ShapeRule& shape_rule, Shape shape, std::int64_t period);

Track track_of(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit);

/// Those of `turns`, which are among the rule's, in which a periodic shape runs as it does
/// unturned. Unless the rule is Life-like, that is found by trying.
std::vector<Isometry> turns_for(const ShapeRule& shape_rule, const Shape& shape,
                                std::int64_t period, std::vector<Isometry> turns);

} // namespace vivace::detail
