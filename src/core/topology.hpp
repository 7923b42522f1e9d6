/// How a grid's edges are joined, and how a grid is spelled behind a rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vivace/grid.hpp>
#include <vivace/rule.hpp>

#include "core/box.hpp"

namespace vivace::detail {

/// The cell of the grid that `place` stands for: itself when inside, nothing when it is always
/// dead. Beyond joined edges, copies of the grid cover the plane, turned as the joins demand.
std::optional<Point> resolve(const Grid& grid, Point place);

/// The cells of the grid. A side without end reaches to `Box::far`.
Box box_of(const Grid& grid);

Grid transposed_grid(const Grid& grid);
/// A shifted torus spirals the other way in a mirror. No other grid has a second spelling.
Grid mirrored_grid(const Grid& grid);

struct RuleAndGrid {
    Rule rule;
    /// Nothing when the text has no suffix.
    std::optional<Grid> grid;
};

/// Reads `B3/S23` or `B3/S23:T30,20`.
RuleAndGrid parse_rule_and_grid(std::string_view text, const RuleOptions& options = {});

inline std::string to_string(const Rule& rule, const Grid& grid) {
    return rule.to_string() + grid.to_string();
}

} // namespace vivace::detail
