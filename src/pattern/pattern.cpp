#include <vivace/pattern.hpp>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/forms.hpp"
#include "core/system/memory.hpp"
#include "core/topology.hpp"
#include "pattern/states.hpp"
#include "pattern/unions.hpp"

namespace vivace {
namespace {

using detail::Cells;
using detail::PatternAccess;

bool lies_on(const Grid& grid, const Rect& area) {
    return (!grid.has_width() || (area.x >= 0 && area.x + area.width <= grid.width())) &&
           (!grid.has_height() || (area.y >= 0 && area.y + area.height <= grid.height()));
}

std::string describe_size(const Grid& grid) {
    const auto side = [](bool bounded, std::int64_t size) {
        return bounded ? std::to_string(size) : "unbounded";
    };
    return side(grid.has_width(), grid.width()) + " x " + side(grid.has_height(), grid.height());
}

void check_fit(const Cells& cells, const Grid& grid) {
    if (grid.is_unbounded() || lies_on(grid, cells.extent())) {
        return;
    }
    const std::optional<Rect> box = cells.bounds();
    if (!box || lies_on(grid, *box)) {
        return;
    }
    const bool fits_elsewhere = lies_on(grid, {0, 0, box->width, box->height});
    throw Error(
        fmt::format("the live cells span {} x {} from ({}, {}), which is outside the {} grid; {}",
                    box->width.to_string(), box->height.to_string(), box->x.to_string(),
                    box->y.to_string(), describe_size(grid),
                    fits_elsewhere ? "move them onto it" : "use a grid of at least their size"));
}

/// A bounded side turns as a whole, and any other about its cell 0.
Pattern turned_pattern(Pattern pattern, detail::Orientation turn) {
    Grid grid = turn.swaps ? detail::transposed_grid(pattern.grid()) : pattern.grid();
    grid = turn.mirrors_x != turn.mirrors_y ? detail::mirrored_grid(grid) : grid;
    const Cells cells = PatternAccess::take_cells(pattern).oriented(turn).translated(
        turn.mirrors_x && grid.has_width() ? grid.width() - 1 : 0,
        turn.mirrors_y && grid.has_height() ? grid.height() - 1 : 0);
    pattern.set_grid(grid);
    return PatternAccess::with_cells(std::move(pattern), cells);
}

const Cells& cells_of(const Pattern& pattern) {
    return PatternAccess::cells(pattern);
}

} // namespace

const Cells& PatternAccess::cells(const Pattern& pattern) {
    static const Cells none;
    if (pattern.pending_) {
        return pattern.pending_->whole();
    }
    return pattern.cells_ ? *pattern.cells_ : none;
}

std::vector<Cells> PatternAccess::pieces(const Pattern& pattern) {
    return pattern.pending_ ? pattern.pending_->pieces() : std::vector{cells(pattern)};
}

Cells PatternAccess::take_cells(Pattern& pattern) {
    Cells taken = cells(pattern);
    pattern.cells_.reset();
    pattern.pending_.reset();
    return taken;
}

void PatternAccess::set_cells(Pattern& pattern, Cells cells) {
    check_fit(cells, pattern.grid_);
    check_states(cells, pattern.rule_);
    pattern.cells_ = std::make_shared<Cells>(std::move(cells));
    pattern.pending_.reset();
}

Pattern PatternAccess::with_cells(Pattern pattern, Cells cells) {
    set_cells(pattern, std::move(cells));
    return pattern;
}

Pattern::Pattern(const std::vector<std::vector<int>>& matrix) : Pattern(matrix, Rule()) {}

// NOLINTNEXTLINE(modernize-pass-by-value): every public function takes a rule by reference.
Pattern::Pattern(const std::vector<std::vector<int>>& matrix, const Rule& rule) : rule_(rule) {
    const std::int64_t height = std::ssize(matrix);
    const std::int64_t width = matrix.empty() ? 0 : std::ssize(matrix.front());
    for (std::int64_t y = 0; y < height; ++y) {
        if (std::ssize(matrix[y]) != width) {
            throw Error(fmt::format("row {} has {} cells, but row 1 has {}", y + 1,
                                    matrix[y].size(), width));
        }
    }
    grid_ = Grid(width, height);
    detail::StateBitmaps bitmaps(width, height, states());
    std::vector<std::uint8_t> row(width);
    for (std::int64_t y = 0, count = states(); y < height; ++y) {
        for (std::int64_t x = 0; x < width; ++x) {
            const int value = matrix[y][x];
            if (value < 0 || value >= count) {
                throw Error(fmt::format("row {}, column {} holds {}, but a cell must be 0 {} {}",
                                        y + 1, x + 1, value, count == 2 ? "or" : "to", count - 1));
            }
            row[x] = value;
        }
        bitmaps.set_row(y, row);
    }
    cells_ = std::make_shared<Cells>(std::move(bitmaps).build());
}

void Pattern::set_rule(const Rule& rule) {
    check_states(cells_of(*this), rule);
    rule_ = rule;
}

void Pattern::set_grid(const Grid& grid) {
    check_fit(cells_of(*this), grid);
    grid_ = grid;
}

void Pattern::set_generation(const Integer& generation) {
    if (generation < 0) {
        throw Error("generation " + generation.to_string() +
                    " is negative; generations count from 0");
    }
    generation_ = generation;
}

Integer Pattern::population() const {
    return cells_of(*this).population();
}

std::optional<Rect> Pattern::bounds() const {
    return cells_of(*this).bounds();
}

std::uint64_t Pattern::digest() const {
    return cells_of(*this).digest();
}

std::vector<std::vector<int>> Pattern::to_matrix() const {
    const Rect area =
        grid_.is_board() ? Rect{0, 0, grid_.width(), grid_.height()} : bounds().value_or(Rect{});
    const double bytes = ((area.width.to_double() * sizeof(int)) + sizeof(std::vector<int>)) *
                         area.height.to_double();
    detail::check_machine_holds(
        fmt::format("a matrix of {} x {} cells", area.width.to_string(), area.height.to_string()),
        bytes, "crop the pattern first");
    const detail::StateRows rows(cells_of(*this), area);
    std::vector<std::uint8_t> row(area.width.to_int64());
    std::vector<std::vector<int>> matrix(area.height.to_int64());
    for (std::int64_t y = 0; y < std::ssize(matrix); ++y) {
        rows.get_row(y, row);
        matrix[y].assign(row.begin(), row.end());
    }
    return matrix;
}

bool Pattern::get(const Integer& x, const Integer& y) const {
    if (pending_) {
        return std::ranges::any_of(pending_->pieces(),
                                   [&](const Cells& piece) { return piece.get(x, y); });
    }
    return cells_of(*this).get(x, y);
}

void Pattern::set(const Integer& x, const Integer& y, bool alive) {
    set_state(x, y, alive ? 1 : 0);
}

int Pattern::state(const Integer& x, const Integer& y) const {
    return cells_of(*this).state(x, y);
}

void Pattern::set_state(const Integer& x, const Integer& y, int state) {
    detail::check_rule_state(rule_, state);
    if (state != 0 && !lies_on(grid_, {x, y, 1, 1})) {
        throw Error(
            fmt::format("cell ({}, {}) is outside the {} grid, whose top-left cell is (0, 0)",
                        x.to_string(), y.to_string(), describe_size(grid_)));
    }
    if (cells_.use_count() != 1) {
        cells_ = std::make_shared<Cells>(cells_of(*this));
        pending_.reset();
    }
    cells_->set_state(x, y, state);
}

Pattern Pattern::translated(const Integer& dx, const Integer& dy) const {
    return PatternAccess::with_cells(*this, cells_of(*this).translated(dx, dy));
}

Pattern Pattern::rotated(int quarter_turns) const {
    const int turns = quarter_turns & 3;
    return turned_pattern(*this, {turns % 2 != 0, turns == 1 || turns == 2, turns >= 2});
}

Pattern Pattern::flipped_x() const {
    return turned_pattern(*this, {.mirrors_x = true});
}

Pattern Pattern::flipped_y() const {
    return turned_pattern(*this, {.mirrors_y = true});
}

Pattern Pattern::cropped(const Rect& area) const {
    if (area.width < 0 || area.height < 0) {
        throw Error(
            fmt::format("cannot crop to {} x {} cells; give a width and a height of 0 or more",
                        area.width.to_string(), area.height.to_string()));
    }
    return PatternAccess::with_cells(*this, cells_of(*this).cropped(area));
}

bool operator==(const Pattern& a, const Pattern& b) {
    const bool in_phase =
        !detail::alternates(a.rule_) || a.generation_.bit(0) == b.generation_.bit(0);
    return a.rule_ == b.rule_ && in_phase && a.grid_ == b.grid_ && cells_of(a) == cells_of(b);
}

} // namespace vivace
