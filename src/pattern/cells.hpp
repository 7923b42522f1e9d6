/// A set of live cells anywhere on the plane: what a `Pattern` holds, and what formats and engines
/// hand each other.
///
/// It is either a packed bitmap at some position, which suits a random board that fills the
/// memory, or a quadtree with shared nodes, which suits 10^30 cells in regular array. Every
/// operation works on both, and none expands a quadtree unless it says so.
///
/// Under a rule with more states, that set is the cells whose state is not 0, and up to eight more
/// such sets, the planes, hold a bit of each state. Geometry, set operations, `==` and the digest
/// keep the states. What hands out bare bits throws `Error` instead, so that no code written for
/// two states can lose the others: ask a plane or `occupied()`, or use states.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <vivace/geometry.hpp>
#include <vivace/pattern.hpp>

#include "pattern/packed/bitmap.hpp"
#include "pattern/packed/bits.hpp"
#include "pattern/packed/patch.hpp"
#include "pattern/packed/thin_patch.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {

/// Immutable and cheap to copy; safe to read from several threads.
class Cells {
public:
    Cells() = default;
    /// The bitmap's top-left cell goes to (x, y).
    explicit Cells(Bitmap bitmap, const Integer& x = 0, const Integer& y = 0);
    explicit Cells(Patch patch) : form_(std::move(patch)) {}
    explicit Cells(ThinPatch thin) : form_(std::move(thin)) {}
    explicit Cells(Tree tree) : form_(std::move(tree)) {}
    /// A board at (0, 0) that takes `board_bytes`. Asks for the rows in order.
    static Cells of_rows(std::int64_t width, std::int64_t height, const BandSource& rows);

    bool empty() const;
    Integer population() const;
    std::optional<Rect> bounds() const;
    std::uint64_t digest() const;
    bool get(const Integer& x, const Integer& y) const;
    /// The memory that the representation takes.
    std::uint64_t bytes() const;

    /// As `Universe::view`, into `pixels`, which starts out zeroed.
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const;

    /// Expands `area`, whose size the caller has checked. Shares the bitmap held, without a copy,
    /// when that covers exactly `area`.
    std::shared_ptr<const Bitmap> share_bitmap(const Rect& area) const;
    /// Likewise, for a caller that will write: it gets the bitmap held if nobody else has it.
    Bitmap take_bitmap(const Rect& area) &&;

    /// The next two expand the cells. They give coordinates from the corner of `frame`, which must
    /// hold every live cell and have sides below 2^62.

    /// Visits each tile that has a live cell, row by row. x and y are multiples of 64.
    void for_each_tile(const Rect& frame, const TileVisitor& visit) const;
    /// Visits pieces of rows in reading order: between them, they hold every live cell once.
    /// x is a multiple of 64.
    void for_each_span(const Rect& frame, const SpanVisitor& visit) const;

    Cells translated(const Integer& dx, const Integer& dy) const;
    /// These turn about the cell (0, 0).
    Cells oriented(Orientation turn) const;
    Cells transposed() const { return oriented({.swaps = true}); }
    Cells flipped_x() const { return oriented({.mirrors_x = true}); }
    Cells flipped_y() const { return oriented({.mirrors_y = true}); }
    Cells cropped(const Rect& area) const;

    friend Cells operator|(const Cells& a, const Cells& b);
    friend Cells operator&(const Cells& a, const Cells& b);
    friend Cells operator-(const Cells& a, const Cells& b);
    friend bool operator==(const Cells& a, const Cells& b);

    /// Whether the form is a quadtree.
    bool is_tree() const { return std::holds_alternative<Tree>(form_); }
    /// The quadtree held, or one made from the bitmap.
    Tree tree() const;
    /// A rectangle around the live cells, not the smallest, at no cost.
    Rect extent() const;

    /// The one change in place, which copies do not see. A series of them is cheap, and one that
    /// fails changes no cell.
    void set(const Integer& x, const Integer& y, bool alive);

    /// `planes[p]` is the cells whose state has bit p set. `occupied`, if given, is their union.
    static Cells from_planes(std::vector<Cells> planes, std::optional<Cells> occupied = {});
    /// Whether any state is above 1.
    bool has_states() const { return planes_ != nullptr; }
    /// At least one, and no more than the highest state needs.
    std::span<const Cells> planes() const { return planes_ ? *planes_ : std::span(this, 1); }
    /// The same cells, all in state 1.
    Cells occupied() const;
    int state(const Integer& x, const Integer& y) const;
    void set_state(const Integer& x, const Integer& y, int state);
    /// As `Universe::view_states`, into `pixels`, which starts out zeroed.
    void draw_states(const Viewport& viewport, std::span<std::uint8_t> pixels) const;

private:
    /// Applies an operation on plain cells to every plane.
    Cells with_each_plane(const std::function<Cells(const Cells&)>& change) const;
    void require_one_state() const;
    /// Does all of a `set` that can fail, leaving the planes alone, and returns the rest.
    std::function<void()> prepare_set(const Integer& x, const Integer& y, bool alive);
    /// Calls `action` on the form held.
    template <class Action>
    auto with_form(const Action& action) const;
    /// The bitmap held, or else one of `area`.
    Patch patch_over(const Rect& area) const;

    std::variant<std::monostate, Patch, ThinPatch, Tree> form_;
    /// The size of the store at which `set` next clears out the squares that it has replaced.
    std::uint64_t compact_at_bytes_ = 0;
    /// Null while no state is above 1. Written to only while nobody else holds it.
    std::shared_ptr<std::vector<Cells>> planes_;
};

/// Gathers cells in any order, in memory that follows the cells given and not their extent, and
/// then picks the representation. Coordinates stay within +-2^62. It charges the current `Work`.
class CellsBuilder {
public:
    /// Sets `length` cells from (x, y) rightward.
    void add_run(std::int64_t x, std::int64_t y, std::int64_t length);
    /// Sets the cells of `word`, whose bit 0 is at (x, y).
    void add_word(std::int64_t x, std::int64_t y, Word word);

    Cells build() &&;

private:
    struct PlacedTile {
        std::int64_t column = 0;
        std::int64_t row = 0;
        Tile cells{};
    };
    struct Run {
        std::int64_t x = 0;
        std::int64_t y = 0;
        std::int64_t length = 0;
    };

    Tile& tile_at(std::int64_t column, std::int64_t row);
    PlacedTile*& slot_for(std::int64_t column, std::int64_t row);
    std::uint64_t bytes() const;
    Cells build_bitmap(const Rect& area) const;
    Cells build_tree(const Rect& area) const;

    Charge charge_;
    std::vector<std::unique_ptr<PlacedTile>> tiles_;
    /// An open-addressed index of `tiles_`.
    std::vector<PlacedTile*> slots_ = std::vector<PlacedTile*>(16);
    /// Runs too long to spell out in tiles.
    std::vector<Run> long_runs_;
};

/// The library's way into a `Pattern`.
struct PatternAccess {
    static const Cells& cells(const Pattern& pattern);
    /// Leaves the pattern with no cells, so that a bitmap can be taken without a copy.
    static Cells take_cells(Pattern& pattern);
    /// Throws `Error`, naming the size needed, if a live cell lies outside the pattern's grid;
    /// and if it has a state that the pattern's rule lacks.
    static void set_cells(Pattern& pattern, Cells cells);
    static Pattern with_cells(Pattern pattern, Cells cells);
    /// A few sets whose union is the cells, for a question that need not merge them: unions.hpp.
    static std::vector<Cells> pieces(const Pattern& pattern);
    /// See origin.hpp.
    static auto& origin(auto& pattern) { return pattern.origin_; }
};

} // namespace vivace::detail
