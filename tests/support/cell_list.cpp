#include "support/cell_list.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/topology.hpp"
#include "pattern/cells.hpp"

namespace vivace::test {
namespace {

using detail::Point;

struct PointHash {
    std::size_t operator()(Point point) const {
        return (static_cast<std::size_t>(point.y) * 1'000'003) + static_cast<std::size_t>(point.x);
    }
};
using CellList = std::unordered_set<Point, PointHash>;

/// Visits the nine cells around `centre` in reading order; nothing stands for a dead edge.
template <class Visit>
void visit_neighbourhood(const Grid& grid, Point centre, const Visit& visit) {
    for (const int dy : {-1, 0, 1}) {
        for (const int dx : {-1, 0, 1}) {
            visit(detail::resolve(grid, {centre.x + dx, centre.y + dy}));
        }
    }
}

CellList next_cell_list(const CellList& cells, const Grid& grid, const detail::Transition& rule) {
    CellList next;
    for (const Point cell : cells) {
        visit_neighbourhood(grid, cell,
                            [&](std::optional<Point> near) { next.insert(near.value_or(cell)); });
    }
    std::erase_if(next, [&](Point cell) {
        unsigned index = 0;
        visit_neighbourhood(grid, cell, [&](std::optional<Point> near) {
            index = (2 * index) + (near && cells.contains(*near) ? 1 : 0);
        });
        return !rule[index];
    });
    return next;
}

CellList cell_list_of(const Pattern& pattern) {
    CellList cells;
    if (const std::optional<Rect> frame = pattern.bounds()) {
        const Point corner{frame->x.to_int64(), frame->y.to_int64()};
        detail::PatternAccess::cells(pattern).for_each_tile(
            *frame, [&](std::int64_t x, std::int64_t y, const detail::Tile& tile) {
                for (detail::Word row : tile) {
                    for (; row != 0; row &= row - 1) {
                        cells.insert({corner.x + x + std::countr_zero(row), corner.y + y});
                    }
                    ++y;
                }
            });
    }
    return cells;
}

void set_cell_list(Pattern& pattern, const CellList& cells) {
    detail::CellsBuilder builder;
    for (const Point cell : cells) {
        builder.add_run(cell.x, cell.y, 1);
    }
    detail::PatternAccess::set_cells(pattern, std::move(builder).build());
}

} // namespace

Pattern advanced_cell_by_cell(const Pattern& pattern, int generations) {
    CellList cells = cell_list_of(pattern);
    for (int done = 0; done < generations; ++done) {
        const bool odd = (pattern.generation() + done).bit(0);
        cells = next_cell_list(cells, pattern.grid(),
                               detail::TwoStateRule(pattern.rule()).transition(odd));
    }
    Pattern result = pattern;
    set_cell_list(result, cells);
    result.set_generation(pattern.generation() + generations);
    return result;
}

Pattern placed(const Matrix& matrix, const Integer& x, const Integer& y) {
    return pattern_of(matrix).translated(x, y);
}

Grid random_space(Random& random, std::int64_t longest_side) {
    const std::int64_t width = between(random, 1, longest_side);
    const std::int64_t height = between(random, 1, longest_side);
    const char edges = between(random, 0, 1) == 0 ? 'P' : 'T';
    switch (between(random, 0, 7)) {
    case 0:
    case 1:
        return {};
    case 2:
        return Grid::parse(fmt::format("{}{},0", edges, width));
    case 3:
        return Grid::parse(fmt::format("{}0,{}", edges, height));
    default:
        return random_grid(random, width, height);
    }
}

Pattern random_patches(Random& random, const Rule& rule, const Grid& grid) {
    constexpr std::int64_t side = 12;
    const auto start = [&](std::int64_t size) {
        if (size == 0) {
            return between(random, -60, 60);
        }
        const std::int64_t from_edge = between(random, 0, 2) == 0 ? between(random, 0, 70) : -3;
        return between(random, 0, 1) == 0 ? from_edge : size - side - from_edge;
    };
    CellList cells;
    for (std::int64_t patches = between(random, 1, 3); patches > 0; --patches) {
        const Point corner{start(grid.width()), start(grid.height())};
        for (int count = 0; count < side * side / 2; ++count) {
            const Point cell{corner.x + between(random, 0, side),
                             corner.y + between(random, 0, side)};
            if ((!grid.has_width() || (cell.x >= 0 && cell.x < grid.width())) &&
                (!grid.has_height() || (cell.y >= 0 && cell.y < grid.height()))) {
                cells.insert(cell);
            }
        }
    }
    Pattern pattern;
    pattern.set_rule(rule);
    pattern.set_grid(grid);
    pattern.set_generation(between(random, 0, 3));
    set_cell_list(pattern, cells);
    return pattern;
}

} // namespace vivace::test
