/// What Golly's formats share: the rule line, and coordinates that are centred on a bounded grid.
#pragma once

#include <string_view>

#include <vivace/pattern.hpp>

#include "core/topology.hpp"
#include "format/streams.hpp"
#include "format/text/document.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Where Golly's cell (0, 0) lies in our coordinates.
inline Point golly_origin(const Grid& grid) {
    return {grid.width() / 2, grid.height() / 2};
}

struct StatedRule {
    Rule rule{};
    Grid grid{};
    /// A History or Super rule, whose odd states are the live ones.
    bool has_marks = false;
    bool is_named = false;
};

/// Reads `text`, a piece of the document; an empty one means Life.
StatedRule read_stated_rule(const Document& document, std::string_view text);

/// Whether a state of a History or Super rule is alive. Throws `Error` if it is neither that nor
/// dead.
bool is_marked_alive(std::uint64_t state);

/// Fails at `where` if the cells do not lie inside the grid.
Loaded make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                    Cells cells, Comments comments = {}, const Integer& generation = 0);

} // namespace vivace::detail
