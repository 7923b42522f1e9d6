/// Rectangles of any size. As the bounds of cells they are optional, since there may be no cells.
#pragma once

#include <optional>

#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>

namespace vivace::detail {

bool covers(const Rect& area, const Integer& x, const Integer& y);
/// Nothing when the two share no cell.
std::optional<Rect> overlap_of(const Rect& a, const Rect& b);
/// These two give the smallest rectangle around both.
Rect hull_of(const Rect& a, const Rect& b);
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

/// (x, y) becomes (y, x).
inline Rect transposed(const Rect& area) {
    return {area.y, area.x, area.height, area.width};
}

/// The cells under a viewport.
inline Rect cells_under(const Viewport& viewport) {
    return {viewport.x << viewport.level, viewport.y << viewport.level,
            Integer(viewport.width) << viewport.level, Integer(viewport.height) << viewport.level};
}

/// `area`, but along each bounded side the whole of the grid, and `margin` beyond its edges.
inline Rect spanning(const Grid& grid, const Rect& area, std::int64_t margin = 0) {
    return {grid.has_width() ? -margin : area.x, grid.has_height() ? -margin : area.y,
            grid.has_width() ? grid.width() + (2 * margin) : area.width,
            grid.has_height() ? grid.height() + (2 * margin) : area.height};
}

} // namespace vivace::detail
