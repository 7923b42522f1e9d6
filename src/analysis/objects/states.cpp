#include "analysis/objects/states.hpp"

#include <limits>
#include <span>
#include <vector>

#include "core/system/limits.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

/// Adds to `successor` what becomes of `area`. `cells` are all those that it can see.
void step_patch(const CellKernel& kernel, std::span<const Point> cells, const Box& area,
                bool odd_generation, Shape& successor) {
    struct alignas(64) Line {
        std::uint8_t bytes[64];
    };
    const auto width = static_cast<int>(area.width());
    const auto height = static_cast<int>(area.height());
    const Point corner{area.left - kernel.reach_x(), area.top - kernel.reach_y()};
    const std::ptrdiff_t stride = width + (2 * kernel.reach_x()) + cell_row_slack;
    std::vector<std::uint8_t> in(stride * (height + (2 * kernel.reach_y())));
    std::vector<std::uint8_t> out(stride * height);
    std::vector<Line> scratch((kernel.scratch_bytes(width, height) / sizeof(Line)) + 1);

    for (const Point cell : cells) {
        ++in[((cell.y - corner.y) * stride) + cell.x - corner.x];
    }
    kernel.step({.in = &in[(kernel.reach_y() * stride) + kernel.reach_x()],
                 .in_stride = stride,
                 .out = out.data(),
                 .out_stride = stride,
                 .width = width,
                 .height = height,
                 .odd_generation = odd_generation},
                scratch.data());
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int copies = out[(y * stride) + x]; copies > 0; --copies) {
                successor.push_back({area.left + x, area.top + y});
            }
        }
    }
}

} // namespace

std::int64_t population_of(const Shape& shape) {
    std::int64_t population = 0;
    for_each_state(shape, [&](Point, int) { ++population; });
    return population;
}

Integer listed_size(const Cells& cells) {
    Integer size;
    std::uint64_t bit = 0;
    for (const Cells& plane : cells.planes()) {
        size += plane.population() << bit++;
    }
    return size;
}

std::optional<Shape> list_states(const Cells& cells, const Origin& origin) {
    if (!cells.has_states()) {
        return list_cells(cells, origin);
    }
    if (listed_size(cells) > most_listed_cells) {
        return std::nullopt;
    }
    Shape shape;
    std::size_t copies = 1;
    for (const Cells& plane : cells.planes()) {
        const std::optional<Shape> listed = list_cells(plane, origin);
        if (!listed) {
            return std::nullopt;
        }
        for (const Point cell : *listed) {
            shape.insert(shape.end(), copies, cell);
        }
        copies *= 2;
    }
    put_in_order(shape);
    return shape;
}

Cells to_states(const Shape& shape) {
    int highest = 1;
    for_each_state(shape, [&](Point, int state) { highest = std::max(highest, state); });
    StatesBuilder builder(highest + 1, std::numeric_limits<std::uint64_t>::max());
    for_each_state(shape,
                   [&](Point cell, int state) { builder.add_run(cell.x, cell.y, 1, state); });
    return std::move(builder).build();
}

Shape next_states(const CellKernel& kernel, const Shape& shape, bool odd_generation) {
    const std::int64_t reach_x = kernel.reach_x();
    const std::int64_t reach_y = kernel.reach_y();
    const std::int64_t band_height = 32 + (4 * reach_y);

    Shape successor;
    auto first = shape.begin(); // Of the cells that the rows from `top` on can see.
    for (std::int64_t top = std::numeric_limits<std::int64_t>::min(); first != shape.end();) {
        check_limits();
        top = std::max(top, first->y - reach_y);
        const std::int64_t bottom = std::min(top + band_height - 1, shape.back().y + reach_y);
        Shape band(first, std::find_if(first, shape.end(),
                                       [&](Point cell) { return cell.y > bottom + reach_y; }));
        std::ranges::sort(band, {}, &Point::x);
        for (auto left = band.begin(); left != band.end();) {
            auto right = std::adjacent_find(
                left, band.end(), [&](Point a, Point b) { return b.x - a.x > 2 * reach_x; });
            right = right == band.end() ? right : right + 1;
            const Box area{left->x - reach_x, top, (right - 1)->x + reach_x + 1, bottom + 1};
            step_patch(kernel, {left, right}, area, odd_generation, successor);
            left = right;
        }
        top = bottom + 1;
        first =
            std::find_if(first, shape.end(), [&](Point cell) { return cell.y >= top - reach_y; });
    }
    put_in_order(successor);
    return successor;
}

} // namespace vivace::detail
