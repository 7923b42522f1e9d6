/// The oracle for rules that are not Life-like: each form of forms.hpp, as plainly as it can be
/// put.
#pragma once

#include <algorithm>

#include "core/rule/forms.hpp"
#include "core/rule/tree/table.hpp"
#include "core/work.hpp"
#include "engine/reference/two_bit.hpp"

namespace vivace::detail {

/// One cell's view of the board.
struct CellSurroundings {
    const ByteBoard& board;
    const Grid& grid;
    Point place;
    bool odd_generation = false;
    /// Whether the cell's x + y is odd.
    bool odd_place = false;

    int at(int dx, int dy) const {
        const std::optional<Point> cell = resolve(grid, {place.x + dx, place.y + dy});
        const bool on_board = cell && cell->y >= 0 && cell->y < std::ssize(board) && cell->x >= 0 &&
                              cell->x < std::ssize(board[0]);
        return on_board ? board[cell->y][cell->x] : 0;
    }

    /// The cells of the 3 x 3 neighbourhood that pass `test`, as an index into a `Transition`.
    template <class Test>
    unsigned where(const Test& test) const {
        unsigned index = 0;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                index = (2 * index) + (test(at(dx, dy)) ? 1 : 0);
            }
        }
        return index;
    }
};

inline int live_or_decay(int state, bool lives, int states) {
    if (state <= 1 && lives) {
        return 1;
    }
    return state == 0 ? 0 : (state + 1) % states;
}

inline int next_cell_state(const GenerationsRule& rule, const CellSurroundings& cells) {
    const bool lives = rule.live[cells.where([](int state) { return state == 1; })];
    return live_or_decay(cells.at(0, 0), lives, rule.states);
}

inline int next_cell_state(const HistoryRule& rule, const CellSurroundings& cells) {
    constexpr int wall = HistoryRule::wall;
    const int state = cells.at(0, 0);
    const bool lives = rule.live[cells.where([](int other) { return other % 2 == 1; })];
    const unsigned walls = cells.where([](int other) { return other == wall; });
    if (state % 2 == 1) {
        if (lives && (walls & rule.neighbours) == 0) {
            return state;
        }
        return state == 1 ? 2 : 4;
    }
    if (lives && state != wall) {
        return state == 4 ? 3 : 1;
    }
    return state;
}

inline int next_cell_state(const TreeRule& rule, const CellSurroundings& cells) {
    std::size_t node = 0;
    for (std::size_t level = 0; level < rule.levels.size(); ++level) {
        const CellOffset input = rule.inputs[level];
        node = rule.levels[level][(node * rule.states) + cells.at(input.dx, input.dy)];
    }
    return static_cast<int>(node);
}

inline int next_cell_state(const TableRule& rule, const CellSurroundings& cells) {
    TableCells states{};
    std::ranges::transform(rule.inputs, states.begin(),
                           [&](CellOffset input) { return cells.at(input.dx, input.dy); });
    return next_by_table(rule, states);
}

inline int next_cell_state(const RangeRule& rule, const CellSurroundings& cells) {
    const bool mirrored = rule.triangular && cells.odd_place;
    int sum = 0;
    for (int dy = -rule.reach_y; dy <= rule.reach_y; ++dy) {
        for (int dx = -rule.reach_x; dx <= rule.reach_x; ++dx) {
            sum += rule.weight(dx, mirrored ? -dy : dy) * rule.state_weights[cells.at(dx, dy)];
        }
    }
    const int state = cells.at(0, 0);
    const SumOutcomes& outcomes = cells.odd_generation ? rule.from_odd : rule.from_even;
    const bool lives =
        std::ranges::any_of(state == 0 ? outcomes.births : outcomes.survivals,
                            [&](SumSpan span) { return span.low <= sum && sum <= span.high; });
    return live_or_decay(state, lives, rule.states);
}

/// In a direction where `grid` is unbounded, the cells beyond the board count as empty.
inline ByteBoard next_states(const ByteBoard& board, const RuleForm& form, const Grid& grid,
                             bool odd_generation, bool odd_corner) {
    ByteBoard next = board;
    for (std::int64_t y = 0; y < std::ssize(board); ++y) {
        for (std::int64_t x = 0; x < std::ssize(board[y]); ++x) {
            check_limits(); // One cell may have a million neighbours.
            const CellSurroundings cells{
                board, grid, {x, y}, odd_generation, odd_corner != ((x + y) % 2 == 1)};
            next[y][x] =
                std::visit([&](const auto& rule) { return next_cell_state(rule, cells); }, form);
        }
    }
    return next;
}

} // namespace vivace::detail
