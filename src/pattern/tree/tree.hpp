/// The shared form of `Cells`: a quadtree at some place on the plane.
///
/// A tree's corner may be anywhere, so moving one is free. When two trees must line up, or a tree
/// with pixels or tiles, `window` cuts the plane along other lines. Each square of the new tree
/// overlaps a block of four old ones, and at one level always in the same way, so the cost follows
/// the number of distinct blocks. Nothing here expands a tree unless its `Cells` namesake does.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <vivace/geometry.hpp>

#include "core/orientation.hpp"
#include "pattern/packed/patch.hpp"
#include "pattern/tree/node_store.hpp"

namespace vivace::detail {

/// Gives the live cells of a leaf that holds them in some other form.
using LeafReader = Leaf (*)(const Leaf&);

/// Members without a comment mean what those of `Cells` do.
struct Tree {
    /// Added to only while nobody else holds it.
    std::shared_ptr<NodeStore> store;
    NodeId root = 0;
    Level level = leaf_level;
    Integer x{};
    Integer y{};

    /// The square of the root.
    Rect extent() const;
    bool empty() const { return root == 0; }
    Integer population() const;
    std::optional<Rect> bounds(LeafReader read = nullptr) const;
    bool get(const Integer& cell_x, const Integer& cell_y) const;
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const;

    /// Adds the live cells that fall on `target`.
    void paint_onto(const Patch& target) const;
    void for_each_tile(const Rect& frame, const TileVisitor& visit) const;
    void for_each_span(const Rect& frame, const SpanVisitor& visit) const;

    /// The cells in another square, as a tree of `target`, which must not be this one's store.
    Tree window(std::shared_ptr<NodeStore> target, const Integer& left, const Integer& top,
                Level window_level) const;
    /// Hands the squares of that window, quarters first, to callers that name them. A square may
    /// come more than once, or be empty. Returns the name of the whole.
    NodeId name_window(const Integer& left, const Integer& top, Level window_level,
                       const std::function<NodeId(const Leaf&)>& name_leaf,
                       const std::function<NodeId(const Quad&, Level)>& name_node) const;
    /// The same tree in a store that holds nothing else.
    Tree compacted() const { return oriented({}); }

    Tree oriented(Orientation turn) const;
    Tree cropped(const Rect& area) const;

    /// Changes one cell, leaving the squares that it replaces in the store.
    void set(const Integer& cell_x, const Integer& cell_y, bool alive);
};

/// The lowest level whose squares are as large as `area`.
Level level_to_cover(const Rect& area);

/// A square of some level, and its column and row among such squares.
struct PlacedSquare {
    std::int64_t column = 0;
    std::int64_t row = 0;
    NodeId id = 0;
};

/// Tiles are the squares of this level.
constexpr Level tile_level = leaf_level + 1;

NodeId add_tile_to(NodeStore& store, const Tile& tile);
/// The square of level `top` that is made of `tiles`, none of which may lie outside it.
NodeId join_tiles(NodeStore& store, std::vector<PlacedSquare> tiles, Level top);
/// The square of level `top` in which `area`, counted from its corner and inside it, is alive.
NodeId add_rectangle_to(NodeStore& store, const Rect& area, Level top);
NodeId combine(SetOperation operation, NodeStore& store, NodeId a, NodeId b, Level level);

Tree to_tree(const Patch& patch, std::shared_ptr<NodeStore> target);
Tree combine(SetOperation operation, const Tree& a, const Tree& b);

} // namespace vivace::detail
