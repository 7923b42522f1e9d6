#include "pattern/shape.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <limits>

#include "pattern/partition.hpp"

namespace vivace::detail {

std::size_t ShapeHash::operator()(const Shape& shape) const {
    std::uint64_t hash = shape.size();
    for (const Point cell : shape) {
        hash = (std::rotl(hash, 23) + cell.x + (static_cast<std::uint64_t>(cell.y) << 32U)) *
               0x9E3779B97F4A7C15;
    }
    return hash;
}

Box box_of(const Shape& shape) {
    const auto [left, right] = std::ranges::minmax(shape, {}, &Point::x);
    return {{left.x, shape.front().y}, {right.x, shape.back().y}};
}

Shape shifted(Shape shape, Point offset) {
    for (Point& cell : shape) {
        cell = {cell.x + offset.x, cell.y + offset.y};
    }
    return shape;
}

Shape anchored(Shape shape) {
    const Point first = shape.empty() ? Point{} : shape.front();
    return shifted(std::move(shape), {-first.x, -first.y});
}

Shape oriented(Shape shape, Orientation orientation) {
    std::ranges::transform(shape, shape.begin(), orientation);
    tidy(shape);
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
    std::ranges::copy_if(b, std::back_inserter(result), [&](Point cell) {
        return std::ranges::binary_search(a, cell, ReadingOrder());
    });
    return result;
}

void tidy(Shape& shape) {
    std::ranges::sort(shape, ReadingOrder());
    shape.erase(std::ranges::unique(shape).begin(), shape.end());
}

std::optional<Point> shift_between(const Shape& from, const Shape& to) {
    const Point shift{to.front().x - from.front().x, to.front().y - from.front().y};
    const bool matches = std::ranges::equal(
        from, to, [&](Point a, Point b) { return a.x + shift.x == b.x && a.y + shift.y == b.y; });
    return matches ? std::optional(shift) : std::nullopt;
}

std::vector<Shape> clusters(const Shape& shape, std::int64_t reach) {
    Partition partition(shape.size());
    for (std::int64_t rise = 0; rise <= reach; ++rise) {
        std::size_t start = 0;
        for (std::size_t i = 0; i < shape.size(); ++i) {
            const Point left{shape[i].x - reach, shape[i].y - rise};
            const Point right{shape[i].x + reach, left.y};
            while (ReadingOrder()(shape[start], left)) {
                ++start;
            }
            for (std::size_t j = start; j < i && !ReadingOrder()(right, shape[j]); ++j) {
                partition.join(i, j);
            }
        }
    }
    const Partition::Labels labels = partition.labels();
    std::vector<Shape> result(labels.count);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        result[labels.of[i]].push_back(shape[i]);
    }
    return result;
}

std::optional<Shape> list_cells(const Cells& cells, const Origin& origin) {
    constexpr std::int64_t most_cells = 1 << 24;
    constexpr std::uint64_t coordinate_bits = 40; // So that a double can follow them as they move.

    const std::optional<Rect> bounds = cells.bounds();
    if (!bounds) {
        return Shape{};
    }
    const Integer left = bounds->x - origin.x;
    const Integer top = bounds->y - origin.y;
    if (cells.population() > most_cells ||
        std::max({left.bit_width(), top.bit_width(), bounds->width.bit_width(),
                  bounds->height.bit_width()}) > coordinate_bits) {
        return std::nullopt;
    }
    Shape shape;
    cells.for_each_span(*bounds, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
        for (Word word : words) {
            for (; word != 0; word &= word - 1) {
                shape.push_back({x + std::countr_zero(word), y});
            }
            x += word_bits;
        }
    });
    return shifted(std::move(shape), {left.to_int64(), top.to_int64()});
}

Cells to_cells(const Shape& shape) {
    CellsBuilder builder(std::numeric_limits<std::uint64_t>::max());
    for (const Point cell : shape) {
        builder.add_run(cell.x, cell.y, 1);
    }
    return std::move(builder).build();
}

} // namespace vivace::detail
