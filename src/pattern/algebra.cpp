// Patterns as sets of cells.
#include <vivace/pattern.hpp>

#include <algorithm>
#include <tuple>

#include <vivace/error.hpp>

#include "pattern/turns.hpp"
#include "pattern/unions.hpp"

namespace vivace {

using detail::Cells;
using detail::PatternAccess;

Pattern operator|(const Pattern& a, const Pattern& b) {
    const Cells& addition = PatternAccess::cells(b);
    Pattern result = PatternAccess::with_cells(a, addition); // This checks that they fit.
    result.pending_ = std::make_shared<detail::PendingUnion>(PatternAccess::pieces(a), addition);
    result.cells_.reset();
    return result;
}

Pattern operator&(const Pattern& a, const Pattern& b) {
    std::vector<Cells> shared;
    const std::vector<Cells> masks = PatternAccess::pieces(b);
    for (const Cells& piece : PatternAccess::pieces(a)) {
        for (const Cells& mask : masks) {
            shared.push_back(piece & mask);
        }
    }
    return PatternAccess::with_cells(a, detail::union_of(std::move(shared)));
}

Pattern operator-(const Pattern& a, const Pattern& b) {
    Cells rest = PatternAccess::cells(a);
    for (const Cells& piece : PatternAccess::pieces(b)) {
        rest = rest - piece;
    }
    return PatternAccess::with_cells(a, std::move(rest));
}

Pattern operator^(const Pattern& a, const Pattern& b) {
    const Cells& first = PatternAccess::cells(a);
    const Cells& second = PatternAccess::cells(b);
    return PatternAccess::with_cells(a, (first - second) | (second - first));
}

bool operator<=(const Pattern& a, const Pattern& b) {
    return PatternAccess::cells(b & a) == PatternAccess::cells(a);
}

bool Pattern::is_disjoint(const Pattern& other) const {
    return PatternAccess::cells(*this & other).empty();
}

Pattern union_of(const std::vector<Pattern>& patterns) {
    std::vector<Cells> parts;
    parts.reserve(patterns.size());
    for (const Pattern& pattern : patterns) {
        parts.push_back(PatternAccess::cells(pattern));
    }
    return PatternAccess::with_cells(patterns.empty() ? Pattern() : patterns.front(),
                                     detail::union_of(std::move(parts)));
}

Pattern Pattern::tiled(const Integer& columns, const Integer& rows, const Integer& dx,
                       const Integer& dy) const {
    // The work grows with the square of their digits.
    constexpr std::uint64_t most_bits = 256;
    if (columns < 0 || rows < 0 || std::max(columns.bit_width(), rows.bit_width()) > most_bits) {
        throw Error("cannot tile: give a number of columns and of rows from 0 to below 2^256");
    }
    const Cells row = detail::repeated(PatternAccess::cells(*this), columns, dx, 0);
    return PatternAccess::with_cells(*this, detail::repeated(row, rows, 0, dy));
}

Pattern Pattern::canonical() const {
    Pattern result = *this;
    result.set_grid({});
    std::optional<std::tuple<Integer, std::uint64_t>> least;
    for (const detail::Orientation orientation : detail::orientations_of(rule())) {
        const Cells turned = oriented(PatternAccess::cells(*this), orientation);
        const Rect box = turned.bounds().value_or(Rect{});
        const Cells placed = turned.translated(-box.x, -box.y);
        if (const std::tuple rank(box.height, placed.digest()); !least || rank < *least) {
            least = rank;
            PatternAccess::set_cells(result, placed);
        }
    }
    return result;
}

} // namespace vivace
