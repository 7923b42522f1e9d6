#include "core/topology.hpp"

#include "core/rule/tree/rule_file.hpp"

namespace vivace::detail {
namespace {

/// How many times a side's length lies between it and `position`; negative before its start.
std::int64_t overshoot(std::int64_t position, bool bounded, std::int64_t size) {
    if (!bounded || (position >= 0 && position < size)) {
        return 0;
    }
    return position < 0 ? -1 - ((-1 - position) / size) : position / size;
}

/// Where a position along an edge comes out, on crossing that edge so many times.
std::int64_t across_edge(std::int64_t position, std::int64_t size, std::int64_t crossings,
                         bool mirrors, std::int64_t shift) {
    if (mirrors) {
        return crossings % 2 == 0 ? position : size - 1 - shift - position;
    }
    return position + (crossings * shift);
}

std::int64_t wrapped_onto_side(std::int64_t position, std::int64_t size) {
    return size == 0 ? position : ((position % size) + size) % size;
}

} // namespace

std::optional<Point> resolve(const Grid& grid, Point place) {
    using enum Grid::Topology;
    const std::int64_t width = grid.width();
    const std::int64_t height = grid.height();
    if (grid.is_board() && (width == 0 || height == 0)) {
        return std::nullopt;
    }
    const std::int64_t beyond_x = overshoot(place.x, grid.has_width(), width);
    const std::int64_t beyond_y = overshoot(place.y, grid.has_height(), height);
    if (beyond_x == 0 && beyond_y == 0) {
        return place;
    }
    if (grid.topology() == plane) {
        return std::nullopt;
    }
    if (grid.topology() == sphere) {
        const auto [x, y] = place - Point{beyond_x * width, beyond_y * height};
        if (beyond_x % 2 == 0) {
            return beyond_y % 2 == 0 ? Point{x, y} : Point{height - 1 - y, x};
        }
        return beyond_y % 2 == 0 ? Point{y, width - 1 - x} : Point{width - 1 - x, height - 1 - y};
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
