#include "pattern/turning.hpp"

#include <algorithm>
#include <utility>

#include <vivace/error.hpp>

#include "core/work.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

Cells turned(const Cells& cells, Isometry turn) {
    for (const Orientation orientation : all_orientations) {
        if (Isometry::of(orientation) == turn) {
            return cells.oriented(orientation);
        }
    }
    const Rect box = cells.bounds().value_or(Rect{});
    if (cells.population() > 10'000'000 ||
        std::max(box.width, box.height) > Integer::power_of_two(60)) {
        throw Error("hexagons are turned one by one, up to ten million that lie within 2^60 cells "
                    "of each other; take a smaller pattern");
    }
    StatesBuilder builder(1 << cells.planes().size());
    for_each_state_run(cells, box,
                       [&](std::int64_t x, std::int64_t y, std::int64_t length, int state) {
                           check_limits();
                           for (const std::int64_t end = x + length; x < end; ++x) {
                               const Point to = turn({x, y});
                               builder.add_run(to.x, to.y, 1, state);
                           }
                       });
    const auto& [across, down] = turn;
    return std::move(builder).build().translated((box.x * across.x) + (box.y * down.x),
                                                 (box.x * across.y) + (box.y * down.y));
}

} // namespace vivace::detail
