#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vivace/standard.hpp>

namespace vivace {

/// What lies beyond the edge of a board: dead cells, or the opposite edge.
enum class Edges : std::uint8_t { dead, wrap };

/// The space that a pattern lives in. Where it is bounded, its top-left cell is (0, 0).
class Grid {
public:
    enum class Topology : std::uint8_t { plane, torus, klein_bottle, cross_surface, sphere };

    /// The unbounded plane.
    Grid() = default;
    /// A board. Either size may be 0, which makes a board with no cells.
    Grid(std::int64_t width, std::int64_t height, Edges edges = Edges::dead);
    /// Reads a Golly suffix, with or without its colon: `T30,20`, `:K30*,20`, `T100,0`.
    /// As in Golly, a size of 0 there means unbounded.
    static Grid parse(std::string_view suffix);

    /// The canonical Golly suffix with its colon; empty for the unbounded plane.
    /// `parse` reads it back, except for a board with no cells, which Golly cannot spell.
    std::string to_string() const;

    Topology topology() const { return topology_; }
    bool has_width() const { return has_width_; }
    bool has_height() const { return has_height_; }
    /// Whether both directions are bounded.
    bool is_board() const { return has_width_ && has_height_; }
    /// Whether neither direction is bounded.
    bool is_unbounded() const { return !has_width_ && !has_height_; }
    /// 0 in an unbounded direction.
    std::int64_t width() const { return width_; }
    std::int64_t height() const { return height_; }

    /// How far x moves on crossing the top or bottom edge (`T30+5,20`), and y on crossing a side.
    std::int64_t shift_x() const { return shift_x_; }
    std::int64_t shift_y() const { return shift_y_; }
    /// Whether x is mirrored on crossing the top or bottom edge (`K30*,20`), and y on a side.
    bool mirrors_x() const { return mirrors_x_; }
    bool mirrors_y() const { return mirrors_y_; }

    friend bool operator==(const Grid&, const Grid&) = default;

private:
    Topology topology_ = Topology::plane;
    bool has_width_ = false;
    bool has_height_ = false;
    bool mirrors_x_ = false;
    bool mirrors_y_ = false;
    std::int64_t width_ = 0;
    std::int64_t height_ = 0;
    std::int64_t shift_x_ = 0;
    std::int64_t shift_y_ = 0;
};

} // namespace vivace
