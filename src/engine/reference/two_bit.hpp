/// The classic in-place method, kept plain and slow: it is the oracle for every other engine.
///
/// Bit 0 of a cell holds its present state. A first pass writes each cell's next state into bit 1,
/// where it does not disturb the neighbours; a second pass shifts it down.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rule/two_state.hpp"
#include "core/topology.hpp"

namespace vivace::detail {

using ByteBoard = std::vector<std::vector<std::uint8_t>>;

/// In a direction where `grid` is unbounded, the cells beyond the board count as dead.
inline void step_two_bit(ByteBoard& board, const Transition& transition, const Grid& grid) {
    const auto height = std::ssize(board);
    const auto width = board.empty() ? 0 : std::ssize(board[0]);
    const auto on_board = [&](Point p) {
        return p.x >= 0 && p.x < width && p.y >= 0 && p.y < height;
    };
    const auto state_at = [&](Point place) -> unsigned {
        const std::optional<Point> cell = on_board(place) ? place : resolve(grid, place);
        return cell && on_board(*cell) ? board[cell->y][cell->x] & 1U : 0;
    };

    for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; ++x) {
            unsigned neighbourhood = 0;
            for (int dy = -1; dy <= 1; ++dy) {
                for (int dx = -1; dx <= 1; ++dx) {
                    neighbourhood = (2 * neighbourhood) + state_at({x + dx, y + dy});
                }
            }
            board[y][x] |= transition[neighbourhood] ? 2U : 0U;
        }
    }
    for (auto& row : board) {
        for (std::uint8_t& cell : row) {
            cell >>= 1U;
        }
    }
}

} // namespace vivace::detail
