#include "core/topology.hpp"

#include <algorithm>

#include "core/rule/tree/rule_file.hpp"

namespace vivace::detail {
namespace {

/// -1 before the start of a side, 1 past its end, and 0 on it or when it is unbounded.
int overshoot(std::int64_t position, bool bounded, std::int64_t size) {
    if (!bounded || (position >= 0 && position < size)) {
        return 0;
    }
    return position < 0 ? -1 : 1;
}

/// Where a position along an edge comes out, on crossing that edge in `direction`.
std::int64_t across_edge(std::int64_t position, std::int64_t size, int direction, bool mirrors,
                         std::int64_t shift) {
    if (direction == 0) {
        return position;
    }
    return mirrors ? size - 1 - shift - position : position + (direction * shift);
}

std::int64_t wrapped_onto_side(std::int64_t position, std::int64_t size) {
    return size == 0 ? position : ((position % size) + size) % size;
}

} // namespace

std::optional<Point> resolve(const Grid& grid, Point place) {
    using enum Grid::Topology;
    const std::int64_t width = grid.width();
    const std::int64_t height = grid.height();
    const int beyond_x = overshoot(place.x, grid.has_width(), width);
    const int beyond_y = overshoot(place.y, grid.has_height(), height);
    if (beyond_x == 0 && beyond_y == 0) {
        return place;
    }
    if (grid.topology() == plane || (grid.is_board() && (width == 0 || height == 0))) {
        return std::nullopt;
    }
    const bool at_corner = beyond_x != 0 && beyond_y != 0;
    if (grid.topology() == sphere || (grid.topology() == cross_surface && at_corner)) {
        const Point nearest{std::clamp<std::int64_t>(place.x, 0, width - 1),
                            std::clamp<std::int64_t>(place.y, 0, height - 1)};
        return at_corner ? nearest : Point{nearest.y, nearest.x};
    }
    const std::int64_t x = across_edge(place.x, width, beyond_y, grid.mirrors_x(), grid.shift_x());
    const std::int64_t y = across_edge(place.y, height, beyond_x, grid.mirrors_y(), grid.shift_y());
    return Point{wrapped_onto_side(x, width), wrapped_onto_side(y, height)};
}

Box box_of(const Grid& grid) {
    return {grid.has_width() ? 0 : -Box::far, grid.has_height() ? 0 : -Box::far,
            grid.has_width() ? grid.width() : Box::far,
            grid.has_height() ? grid.height() : Box::far};
}

RuleAndGrid parse_rule_and_grid(std::string_view text, const RuleOptions& options) {
    const std::size_t colon = is_rule_file_text(text) ? std::string_view::npos : text.find(':');
    RuleAndGrid result{Rule(text.substr(0, colon), options), std::nullopt};
    if (colon != std::string_view::npos) {
        result.grid = Grid::parse(text.substr(colon));
    }
    return result;
}

} // namespace vivace::detail
