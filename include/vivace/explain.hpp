/// Why each cell does what it does in one generation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>
#include <vivace/pattern.hpp>
#include <vivace/rule.hpp>

namespace vivace {

/// Under another rule than Life, a cell dies of underpopulation if it has fewer neighbours than any
/// that survives, and else of overpopulation.
enum class Fate : std::uint8_t { survives, born, underpopulation, overpopulation, stays_dead };

/// `survives`, `born`, `underpopulation`, `overpopulation` or `stays dead`.
std::string_view to_string(Fate fate);

/// Each matrix has an entry for each cell of `area`, as `[row][column]`.
struct Explanation {
    Rule rule{};
    Rect area{};
    std::vector<std::vector<int>> board{};
    /// The live ones, among those that the rule looks at.
    std::vector<std::vector<int>> neighbours{};
    std::vector<std::vector<Fate>> fates{};
    /// The in-place method's board between its passes: bit 0 is now, and bit 1 is next.
    std::vector<std::vector<int>> two_bit{};
    std::vector<std::vector<int>> next{};
    /// `board` with a ring of the cells around it. -1 stands beyond a dead edge.
    std::vector<std::vector<int>> surroundings{};

    /// Such as `dead with 3 live neighbours, so it is born: ...`, and then the rule that says so.
    std::string reason(std::size_t row, std::size_t column) const;
    /// What `vivace explain` prints. Throws `Error` if it would be too large to read.
    std::string to_string(bool in_colour = false) const;
    /// The same, as a picture.
    std::string to_svg() const;
};

struct ExplainOptions {
    /// Any two-state rule over the 3 x 3 neighbourhood, without B0.
    Rule rule{};
    Edges edges = Edges::dead;
};

Explanation explain(const std::vector<std::vector<int>>& board, const ExplainOptions& options = {});
/// By default, the whole board; on the plane, every cell that is alive or may be born.
/// Throws `Error` on more than 2^22 cells.
Explanation explain(const Pattern& pattern, const std::optional<Rect>& area = {});

std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

} // namespace vivace
