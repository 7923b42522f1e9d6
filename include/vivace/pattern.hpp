#pragma once

#include <cstdint>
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
    /// No cells, on the unbounded plane, under Life.
    Pattern() = default;
    /// A board with dead edges. Throws `Error` on ragged rows or a value other than 0 and 1.
    explicit Pattern(const std::vector<std::vector<int>>& matrix);
    /// Likewise, but the values may be any of the rule's states.
    Pattern(const std::vector<std::vector<int>>& matrix, const Rule& rule);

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

    bool get(const Integer& x, const Integer& y) const;
    void set(const Integer& x, const Integer& y, bool alive = true);

    /// How many states the rule has.
    int states() const { return rule_.states(); }
    int state(const Integer& x, const Integer& y) const;
    void set_state(const Integer& x, const Integer& y, int state);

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

    /// Union, intersection and difference. All but the cells comes from the left side, and so
    /// does the state of a cell that both have.
    friend Pattern operator|(const Pattern& a, const Pattern& b);
    friend Pattern operator&(const Pattern& a, const Pattern& b);
    friend Pattern operator-(const Pattern& a, const Pattern& b);
    /// The same cells in the same place, with the same rule and grid. Generation and comments do
    /// not count, so an oscillator equals itself a period later; but where a B0 background
    /// flashes, the generations must both be even or both be odd.
    friend bool operator==(const Pattern& a, const Pattern& b);

private:
    friend struct detail::PatternAccess;

    std::shared_ptr<detail::Cells> cells_; // Null when there are none.
    Rule rule_;
    Grid grid_;
    Integer generation_;
    std::vector<std::string> comments_;
};

} // namespace vivace
