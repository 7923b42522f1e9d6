#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>
#include <vivace/integer.hpp>
#include <vivace/rule.hpp>

namespace vivace {

namespace detail {
class Cells;
class PendingUnion;
struct PatternOrigin;
struct PatternAccess;
} // namespace detail

/// Live cells, with their rule, grid, generation and comments. A value: copies are independent,
/// and share their cells until one of them changes.
///
/// Under a rule with more states, every cell whose state is not 0 counts as live, as in Golly.
/// Under a B0 rule the cells held are those that differ from the background, as in Golly.
/// Live cells always lie inside the grid: whatever would put one outside throws `Error`.
class Pattern {
public:
    struct Cell {
        Integer x{};
        Integer y{};

        friend bool operator==(const Cell&, const Cell&) = default;
    };

    /// No cells, on the unbounded plane, under Life.
    Pattern() = default;
    /// A board with dead edges. Throws `Error` on ragged rows or a value other than 0 and 1.
    explicit Pattern(const std::vector<std::vector<int>>& matrix);
    /// Likewise, but the values may be any of the rule's states.
    Pattern(const std::vector<std::vector<int>>& matrix, const Rule& rule);
    /// These live cells, on the unbounded plane.
    static Pattern from_cells(const std::vector<Cell>& cells);

    const Rule& rule() const { return rule_; }
    const Grid& grid() const { return grid_; }
    const Integer& generation() const { return generation_; }
    /// One line each, in UTF-8, without the file format's comment marker.
    const std::vector<std::string>& comments() const { return comments_; }
    /// Throws `Error` if a cell has a state that the rule lacks.
    void set_rule(const Rule& rule);
    /// Leaves the cells at their coordinates.
    void set_grid(const Grid& grid);
    void set_generation(const Integer& generation);
    void set_comments(std::vector<std::string> comments) { comments_ = std::move(comments); }

    Integer population() const;
    /// The smallest rectangle around the live cells; nothing when there are none.
    std::optional<Rect> bounds() const;
    /// A fingerprint of the live cells and their place: the sum of state * a^x * b^y modulo a
    /// prime.
    std::uint64_t digest() const;
    /// The whole board, or the bounds of an unbounded pattern.
    std::vector<std::vector<int>> to_matrix() const;
    /// The live cells, in reading order.
    std::vector<Cell> cells() const;

    bool get(const Integer& x, const Integer& y) const;
    void set(const Integer& x, const Integer& y, bool alive = true);

    /// How many states the rule has.
    int states() const { return rule_.states(); }
    int state(const Integer& x, const Integer& y) const;
    void set_state(const Integer& x, const Integer& y, int state);

    /// That many generations later. A `Universe` has options, and is quicker for a series of steps.
    Pattern advanced(const Integer& generations = 1) const;
    Pattern translated(const Integer& dx, const Integer& dy) const;

    // These three leave the rule as it is, so the result may evolve differently under a rule or
    // on a grid that lacks the symmetry: a hexagonal or MAP rule, a sphere, a shifted Klein bottle.

    /// Turns clockwise: a board as a whole, an unbounded pattern about the cell (0, 0).
    Pattern rotated(int quarter_turns = 1) const;
    /// Mirrors left to right: a board as a whole, an unbounded pattern about column 0.
    Pattern flipped_x() const;
    /// Mirrors top to bottom: a board as a whole, an unbounded pattern about row 0.
    Pattern flipped_y() const;

    /// The live cells inside `area`, where they are.
    Pattern cropped(const Rect& area) const;
    /// A copy at (i * dx, j * dy) for every i below `columns` and j below `rows`.
    Pattern tiled(const Integer& columns, const Integer& rows, const Integer& dx,
                  const Integer& dy) const;
    /// The same pattern for all its places, and the orientations that leave its rule unchanged: one
    /// of them, on the unbounded plane, with its bounds at (0, 0).
    Pattern canonical() const;

    /// Union, intersection and difference. All but the cells comes from the left side, and so
    /// does the state of a cell that both have. An empty left side takes a right side's rule
    /// other than Life; else these throw `Error` unless that rule is Life or the left side's.
    friend Pattern operator|(const Pattern& a, const Pattern& b);
    friend Pattern operator&(const Pattern& a, const Pattern& b);
    friend Pattern operator-(const Pattern& a, const Pattern& b);
    /// The cells that just one side has.
    friend Pattern operator^(const Pattern& a, const Pattern& b);
    /// Whether `b` has every live cell of `a`, in the same state.
    friend bool operator<=(const Pattern& a, const Pattern& b);
    bool is_disjoint(const Pattern& other) const;
    /// The same cells in the same place, with the same rule and grid. Generation and comments do
    /// not count, so an oscillator equals itself a period later; but where a B0 background
    /// flashes, the generations must both be even or both be odd.
    friend bool operator==(const Pattern& a, const Pattern& b);

private:
    friend struct detail::PatternAccess;

    std::shared_ptr<detail::Cells> cells_; // Null when there are none, or `pending_` has them.
    std::shared_ptr<const detail::PendingUnion> pending_;
    Rule rule_;
    Grid grid_;
    Integer generation_;
    std::vector<std::string> comments_;
    std::shared_ptr<const detail::PatternOrigin> origin_; // Null unless it was read.
};

/// The same as `|` between them all, and quicker.
Pattern union_of(const std::vector<Pattern>& patterns);

/// A picture of the board or the bounds, in `.` and `O`; or RLE, where that would be over 1,000
/// cells wide or high, or the rule has more states.
std::ostream& operator<<(std::ostream& out, const Pattern& pattern);

} // namespace vivace
