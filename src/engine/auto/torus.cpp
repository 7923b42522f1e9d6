#include "engine/auto/torus.hpp"

#include <algorithm>

#include "pattern/areas.hpp"

namespace vivace::detail {

Cells cropped_to_grid(const Cells& cells, const Grid& grid, std::int64_t margin) {
    return cells.cropped(spanning(grid, cells.extent(), margin));
}

Cells with_torus_copies(const Cells& cells, const Grid& grid, std::int64_t margin) {
    // A shift can bring in a copy from one lap further along.
    const int laps_across = grid.has_width() ? (grid.shift_x() != 0 ? 2 : 1) : 0;
    const int laps_down = grid.has_height() ? (grid.shift_y() != 0 ? 2 : 1) : 0;
    Cells copies;
    for (int down = -laps_down; down <= laps_down; ++down) {
        for (int across = -laps_across; across <= laps_across; ++across) {
            const Cells copy = cells.translated((across * grid.width()) - (down * grid.shift_x()),
                                                (down * grid.height()) - (across * grid.shift_y()));
            copies = copies | cropped_to_grid(copy, grid, margin);
        }
    }
    return copies;
}

Cells moved_around_torus(const Cells& cells, const Grid& grid, Integer dx, Integer dy) {
    // Whole laps only add their shift. One shift at most is not 0, so two rounds leave no lap.
    for (int round = 0; round < 2; ++round) {
        if (grid.has_width()) {
            dy += dx / grid.width() * grid.shift_y();
            dx = dx % grid.width();
        }
        if (grid.has_height()) {
            dx += dy / grid.height() * grid.shift_x();
            dy = dy % grid.height();
        }
    }
    const Cells copies = with_torus_copies(cells, grid, std::max(grid.width(), grid.height()));
    return cropped_to_grid(copies.translated(dx, dy), grid);
}

} // namespace vivace::detail
