#include <ostream>

#include <vivace/io.hpp>

namespace vivace {

std::ostream& operator<<(std::ostream& out, const Pattern& pattern) {
    constexpr int longest_side = 1000;
    const Grid& grid = pattern.grid();
    const Rect area = grid.is_board() ? Rect{0, 0, grid.width(), grid.height()}
                                      : pattern.bounds().value_or(Rect{});
    if (pattern.states() > 2 || area.width > longest_side || area.height > longest_side) {
        return out << to_string(pattern);
    }
    for (const std::vector<int>& row : pattern.to_matrix()) {
        for (const int cell : row) {
            out << (cell != 0 ? 'O' : '.');
        }
        out << '\n';
    }
    return out;
}

} // namespace vivace
