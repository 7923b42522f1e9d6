#include "pattern/areas.hpp"

#include <algorithm>

namespace vivace::detail {

std::optional<Rect> overlap_of(const Rect& a, const Rect& b) {
    const Integer x = std::max(a.x, b.x);
    const Integer y = std::max(a.y, b.y);
    Rect both{x, y, std::min(a.x + a.width, b.x + b.width) - x,
              std::min(a.y + a.height, b.y + b.height) - y};
    if (both.width <= 0 || both.height <= 0) {
        return std::nullopt;
    }
    return both;
}

Rect hull_of(const Rect& a, const Rect& b) {
    const Integer x = std::min(a.x, b.x);
    const Integer y = std::min(a.y, b.y);
    return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
            std::max(a.y + a.height, b.y + b.height) - y};
}

bool covers(const Rect& area, const Integer& x, const Integer& y) {
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

} // namespace vivace::detail
