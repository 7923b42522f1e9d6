/// Live cells as a plain list: the form in which objects are taken apart and compared. Its cost
/// follows the population, however far apart the cells are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <vivace/pattern.hpp>

#include "core/rule/symmetries.hpp"
#include "core/topology.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// A place and its state, in the room of a `Point`.
struct ShapeCell {
    constexpr ShapeCell(std::int64_t column, std::int64_t row, std::uint8_t own_state = 1)
        : x(column), state(own_state), y(row) {}
    constexpr operator Point() const { return {x, y}; }

    friend bool operator==(const ShapeCell&, const ShapeCell&) = default;

    std::int64_t x;
    std::uint64_t state : 8;
    std::int64_t y : 56;
};

/// The cells that are not in state 0, in reading order, each once.
using Shape = std::vector<ShapeCell>;

/// Cells farther apart than this, in x or in y, share no neighbour.
constexpr std::int64_t interaction_reach = 2;

struct ReadingOrder {
    bool operator()(Point a, Point b) const { return a.y != b.y ? a.y < b.y : a.x < b.x; }
};

struct ShapeHash {
    std::size_t operator()(const Shape& shape) const;
};

/// `shape` has cells.
Box box_of(const Shape& shape);

Shape shifted(Shape shape, Point offset);
/// Shifted so that its first cell is (0, 0).
Shape anchored(Shape shape);
Shape turned(Shape shape, Isometry turn);
/// These three go by places, and keep the states of `a`.
Shape united(const Shape& a, const Shape& b);
Shape without(const Shape& a, const Shape& b);
Shape intersected(const Shape& a, const Shape& b);
/// The places in which the two have different states.
Shape differences(const Shape& a, const Shape& b);
void put_in_order(Shape& shape);
/// Puts any list of cells in order, and drops repeats.
void tidy(Shape& shape);

/// The shift that turns `from` into `to`, if there is one. Both have cells.
std::optional<Point> shift_between(const Shape& from, const Shape& to);

/// The groups of cells that are joined by steps of at most `reach` in x and in y, and among
/// hexagons also in x - y.
std::vector<Shape> clusters(const Shape& shape, std::int64_t reach, bool of_hexagons = false);

/// A place on the plane, from which shapes are measured.
struct Origin {
    Integer x{};
    Integer y{};
};

constexpr std::int64_t most_listed_cells = 1 << 24;

/// Nothing if the cells are too many, or too far from `origin` (2^40) to list.
std::optional<Shape> list_cells(const Cells& cells, const Origin& origin = {});
Cells to_cells(const Shape& shape);
/// On the unbounded plane.
Pattern to_pattern(const Shape& shape, const Rule& rule, const Integer& generation = 0);

} // namespace vivace::detail
