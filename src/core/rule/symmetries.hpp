/// The turns and mirrors of a rule's cells: eight if they are squares, and twelve if hexagons.
///
/// Hexagons are stored sheared, as in Golly: a cell's neighbours are all but NE and SW. Only four
/// of their turns are therefore turns of the stored squares too.
#pragma once

#include <vector>

#include <vivace/rule.hpp>

#include "core/orientation.hpp"
#include "core/rule/two_state.hpp"

namespace vivace::detail {

/// A turn or a mirror about the cell (0, 0), given by where it takes (1, 0) and (0, 1).
struct Isometry {
    Point across{1, 0};
    Point down{0, 1};

    static constexpr Isometry of(Orientation square) { return {square({1, 0}), square({0, 1})}; }

    constexpr Point operator()(Point cell) const {
        return {(across.x * cell.x) + (down.x * cell.y), (across.y * cell.x) + (down.y * cell.y)};
    }
    constexpr bool is_mirror() const { return across.x * down.y < across.y * down.x; }

    friend bool operator==(const Isometry&, const Isometry&) = default;
};

/// Cells that leave the 3 x 3 neighbourhood are dropped.
unsigned turned(unsigned neighbourhood, Isometry turn);

/// Whether the neighbours that matter to the rule lie as those of a hexagon do.
bool is_hexagonal(const Rule& rule);
/// All eight, or all twelve.
std::vector<Isometry> turns_of_cells(const Rule& rule);

/// Whether `turn` leaves the rule as it is. Of a rule file, only its neighbourhood is asked.
bool is_symmetric(const Rule& rule, Isometry turn);
/// Those of `turns_of_cells` that do.
std::vector<Isometry> symmetries_of(const Rule& rule);
/// Those of the stored squares' orientations that do.
std::vector<Orientation> orientations_of(const Rule& rule);

} // namespace vivace::detail
