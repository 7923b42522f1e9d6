#include "pattern/shape.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#include "core/work.hpp"
#include "pattern/partition.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

std::size_t ShapeHash::operator()(const Shape& shape) const {
    std::uint64_t hash = shape.size();
    for (const ShapeCell& cell : shape) {
        const auto row = static_cast<std::uint64_t>(cell.y);
        hash = (std::rotl(hash, 23) + cell.x + (row << 32U) + cell.state) * 0x9E3779B97F4A7C15;
    }
    return hash;
}

Box box_of(const Shape& shape) {
    // Unlike `std::ranges::minmax`, this has no branches to mispredict.
    Box box = Box::at(shape.front(), 1, shape.back().y + 1 - shape.front().y);
    for (const Point cell : shape) {
        box.left = std::min(box.left, cell.x);
        box.right = std::max(box.right, cell.x + 1);
    }
    return box;
}

Shape shifted(Shape shape, Point offset) {
    for (ShapeCell& cell : shape) {
        cell = {cell.x + offset.x, cell.y + offset.y, static_cast<std::uint8_t>(cell.state)};
    }
    return shape;
}

Shape anchored(Shape shape) {
    const Point first = shape.empty() ? Point{} : Point(shape.front());
    return shifted(std::move(shape), {-first.x, -first.y});
}

Shape turned(Shape shape, Isometry turn) {
    for (ShapeCell& cell : shape) {
        const Point image = turn(cell);
        cell.x = image.x;
        cell.y = image.y;
    }
    put_in_order(shape);
    return shape;
}

Shape united(const Shape& a, const Shape& b) {
    Shape result;
    result.reserve(a.size() + b.size());
    std::ranges::set_union(a, b, std::back_inserter(result), ReadingOrder());
    return result;
}

Shape without(const Shape& a, const Shape& b) {
    Shape result;
    std::ranges::set_difference(a, b, std::back_inserter(result), ReadingOrder());
    return result;
}

Shape intersected(const Shape& a, const Shape& b) {
    // `a` may be huge and `b` one small object among many, so this does not walk `a`.
    Shape result;
    for (const Point cell : b) {
        std::ranges::copy(std::ranges::equal_range(a, cell, ReadingOrder()),
                          std::back_inserter(result));
    }
    return result;
}

Shape differences(const Shape& a, const Shape& b) {
    Shape result;
    std::ranges::set_symmetric_difference(
        a, b, std::back_inserter(result), [](const ShapeCell& one, const ShapeCell& other) {
            return Point(one) == Point(other) ? one.state < other.state
                                              : ReadingOrder()(one, other);
        });
    result.erase(std::ranges::unique(result, {}, [](Point place) { return place; }).begin(),
                 result.end());
    return result;
}

void put_in_order(Shape& shape) {
    std::uint64_t steps = 0;
    std::ranges::sort(shape, [&](Point a, Point b) {
        check_limits_at(++steps);
        return ReadingOrder()(a, b);
    });
}

void tidy(Shape& shape) {
    put_in_order(shape);
    shape.erase(std::ranges::unique(shape).begin(), shape.end());
}

std::optional<Point> shift_between(const Shape& from, const Shape& to) {
    const Point shift = Point(to.front()) - from.front();
    const bool matches = std::ranges::equal(from, to, [&](const ShapeCell& a, const ShapeCell& b) {
        return a.x + shift.x == b.x && a.y + shift.y == b.y && a.state == b.state;
    });
    return matches ? std::optional(shift) : std::nullopt;
}

std::vector<Shape> clusters(const Shape& shape, std::int64_t reach, bool of_hexagons) {
    Partition partition(shape.size());
    std::uint64_t steps = 0;
    for (std::int64_t rise = 0; rise <= reach; ++rise) {
        std::size_t start = 0;
        std::size_t end = 0;
        for (std::size_t i = 0; i < shape.size(); ++i) {
            check_limits_at(++steps);
            const Point left{shape[i].x - reach, shape[i].y - rise};
            const Point right{shape[i].x + reach - (of_hexagons ? rise : 0), left.y};
            while (ReadingOrder()(shape[start], left)) {
                ++start;
            }
            while (end < i && !ReadingOrder()(right, shape[end])) {
                ++end;
            }
            // Each cell between these two is within reach of one of them, and so already joined.
            if (start < end) {
                partition.join(i, start);
                partition.join(i, end - 1);
            }
        }
    }
    const Partition::Labels labels = partition.labels();
    std::vector<Shape> result(labels.count);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        check_limits_at(++steps);
        result[labels.of[i]].push_back(shape[i]);
    }
    return result;
}

std::optional<Shape> list_cells(const Cells& cells, const Origin& origin) {
    constexpr std::uint64_t coordinate_bits = 40; // So that a double can follow them as they move.

    const std::optional<Rect> bounds = cells.bounds();
    if (!bounds) {
        return Shape{};
    }
    const Integer left = bounds->x - origin.x;
    const Integer top = bounds->y - origin.y;
    if (cells.population() > most_listed_cells ||
        std::max({left.bit_width(), top.bit_width(), bounds->width.bit_width(),
                  bounds->height.bit_width()}) > coordinate_bits) {
        return std::nullopt;
    }
    const auto list = [&](const Cells& plane) {
        Shape listed;
        plane.for_each_span(*bounds, [&](std::int64_t x, std::int64_t y,
                                         std::span<const Word> words) {
            for (Word word : words) {
                for (; word != 0; word &= word - 1) {
                    listed.emplace_back(x + std::countr_zero(word), y, cells.has_states() ? 0 : 1);
                }
                x += word_bits;
            }
        });
        return listed;
    };
    Shape shape = list(cells.occupied());
    for (std::size_t bit = 0; cells.has_states() && bit < cells.planes().size(); ++bit) {
        auto cell = shape.begin();
        for (const Point place : list(cells.planes()[bit])) {
            cell = std::find(cell, shape.end(), place);
            cell->state |= 1U << bit;
        }
    }
    return shifted(std::move(shape), {left.to_int64(), top.to_int64()});
}

Cells to_cells(const Shape& shape) {
    int highest = 1;
    for (const ShapeCell& cell : shape) {
        highest = std::max<int>(highest, cell.state);
    }
    StatesBuilder builder(highest + 1);
    for (const ShapeCell& cell : shape) {
        builder.add_run(cell.x, cell.y, 1, cell.state);
    }
    return std::move(builder).build();
}

Pattern to_pattern(const Shape& shape, const Rule& rule, const Integer& generation) {
    Pattern pattern;
    pattern.set_rule(rule);
    pattern.set_generation(generation);
    PatternAccess::set_cells(pattern, to_cells(shape));
    return pattern;
}

} // namespace vivace::detail
