#include "support/oracle.hpp"

#include <ostream>

#include "core/topology.hpp"

namespace vivace {

void PrintTo(const Pattern& pattern, std::ostream* out) {
    *out << detail::to_string(pattern.rule(), pattern.grid()) << ", generation "
         << pattern.generation() << ", " << pattern.population() << " cells";
    const std::optional<Rect> bounds = pattern.bounds();
    if (!bounds) {
        return;
    }
    *out << " in " << bounds->width << "x" << bounds->height << " at " << bounds->x << ","
         << bounds->y;
    if (bounds->width > 100 || bounds->height > 50) {
        return;
    }
    for (Integer y = 0; y < bounds->height; y += 1) {
        *out << '\n';
        for (Integer x = 0; x < bounds->width; x += 1) {
            *out << (pattern.get(bounds->x + x, bounds->y + y) ? 'O' : '.');
        }
    }
}

Pattern test::pattern_of(const Matrix& matrix, const Rule& rule, const Grid& grid) {
    Pattern pattern(matrix);
    pattern.set_rule(rule);
    pattern.set_grid(grid);
    return pattern;
}

} // namespace vivace
