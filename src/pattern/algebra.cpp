// Patterns as sets of cells.
#include <vivace/pattern.hpp>

#include <algorithm>
#include <tuple>

#include <vivace/error.hpp>

#include "pattern/origin.hpp"
#include "pattern/turning.hpp"
#include "pattern/unions.hpp"

namespace vivace {

using detail::Cells;
using detail::PatternAccess;

namespace {

/// All but the cells of what `a` and `b` combine to.
Pattern setting_of(Pattern a, const Pattern& b) {
    if (b.rule() != a.rule() && b.rule() != Rule() && PatternAccess::cells(a).empty()) {
        a.set_rule(b.rule());
        a.set_generation(b.generation()); // Under B0 it says what the cells mean.
    }
    detail::check_rules_agree(a.rule(), b.rule());
    return a;
}

Cells shared_cells(const Pattern& a, const Pattern& b) {
    std::vector<Cells> shared;
    const std::vector<Cells> masks = PatternAccess::pieces(b);
    for (const Cells& piece : PatternAccess::pieces(a)) {
        for (const Cells& mask : masks) {
            shared.push_back(piece & mask);
        }
    }
    return detail::union_of(std::move(shared));
}

} // namespace

Pattern operator|(const Pattern& a, const Pattern& b) {
    const Cells& addition = PatternAccess::cells(b);
    // This checks that they fit.
    Pattern result = PatternAccess::with_cells(setting_of(a, b), addition);
    result.pending_ = std::make_shared<detail::PendingUnion>(PatternAccess::pieces(a), addition);
    result.cells_.reset();
    return result;
}

Pattern operator&(const Pattern& a, const Pattern& b) {
    return PatternAccess::with_cells(setting_of(a, b), shared_cells(a, b));
}

Pattern operator-(const Pattern& a, const Pattern& b) {
    Cells rest = PatternAccess::cells(a);
    for (const Cells& piece : PatternAccess::pieces(b)) {
        rest = rest - piece;
    }
    return PatternAccess::with_cells(setting_of(a, b), std::move(rest));
}

Pattern operator^(const Pattern& a, const Pattern& b) {
    const Cells& first = PatternAccess::cells(a);
    const Cells& second = PatternAccess::cells(b);
    return PatternAccess::with_cells(setting_of(a, b), (first - second) | (second - first));
}

bool operator<=(const Pattern& a, const Pattern& b) {
    return shared_cells(b, a) == PatternAccess::cells(a);
}

bool Pattern::is_disjoint(const Pattern& other) const {
    return shared_cells(*this, other).empty();
}

Pattern union_of(const std::vector<Pattern>& patterns) {
    std::vector<Cells> parts;
    parts.reserve(patterns.size());
    Pattern setting = patterns.empty() ? Pattern() : patterns.front();
    for (const Pattern& pattern : patterns) {
        setting = setting_of(std::move(setting), pattern);
        parts.push_back(PatternAccess::cells(pattern));
        if (PatternAccess::cells(setting).empty()) {
            PatternAccess::set_cells(setting, parts.back());
        }
    }
    return PatternAccess::with_cells(setting, detail::union_of(std::move(parts)));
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
    for (const detail::Isometry turn : detail::symmetries_of(rule())) {
        const Cells turned = detail::turned(PatternAccess::cells(*this), turn);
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
