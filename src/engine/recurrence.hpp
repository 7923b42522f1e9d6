/// Whether cells have come back, perhaps shifted. Along a side that wraps or has no end, one place
/// is like another; along any other, only the same place counts.
#pragma once

#include "pattern/cells.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// Moved to the origin as far as the grid allows, so that cells which come back are equal.
struct AnchoredCells {
    AnchoredCells(const Cells& placed, const Grid& grid) {
        const bool wraps = grid.topology() == Grid::Topology::torus;
        if (wraps || !grid.is_board()) {
            const Rect bounds = placed.bounds().value_or(Rect{});
            origin = {wraps || !grid.has_width() ? bounds.x : 0,
                      wraps || !grid.has_height() ? bounds.y : 0};
        }
        cells = placed.translated(-origin.x, -origin.y);
    }

    Cells cells;
    Origin origin;
};

/// The shift that turns `from` into `to`, if there is one.
inline std::optional<Origin> shift_between(const Cells& from, const Cells& to, const Grid& grid) {
    const AnchoredCells a(from, grid);
    const AnchoredCells b(to, grid);
    const Origin shift{b.origin.x - a.origin.x, b.origin.y - a.origin.y};
    return a.cells == b.cells ? std::optional(shift) : std::nullopt;
}

} // namespace vivace::detail
