/// Rectangles of any size as the bounds of cells, which may have none, and as parts of a grid.
#pragma once

#include <optional>

#include <vivace/grid.hpp>

#include "pattern/packed/bits.hpp"

namespace vivace::detail {

/// The smallest rectangle around both.
inline std::optional<Rect> enclosing(const std::optional<Rect>& a, const std::optional<Rect>& b) {
    if (!a || !b) {
        return a ? a : b;
    }
    return hull_of(*a, *b);
}

inline std::optional<Rect> moved_by(const std::optional<Rect>& area, const Integer& dx,
                                    const Integer& dy) {
    return area ? std::optional(Rect{area->x + dx, area->y + dy, area->width, area->height}) : area;
}

/// `area`, but along each bounded side the whole of the grid, and `margin` beyond its edges.
inline Rect spanning(const Grid& grid, const Rect& area, std::int64_t margin = 0) {
    return {grid.has_width() ? -margin : area.x, grid.has_height() ? -margin : area.y,
            grid.has_width() ? grid.width() + (2 * margin) : area.width,
            grid.has_height() ? grid.height() + (2 * margin) : area.height};
}

} // namespace vivace::detail
