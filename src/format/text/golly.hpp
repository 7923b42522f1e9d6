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
    bool is_named = false;
    /// How many states the cells may have.
    int states = 2;
};

/// Reads `text`, a piece of the document; an empty one means the `rule` option, or else Life.
/// `definition` is a rule file that came with it, where that is not in the document as it stands.
StatedRule read_stated_rule(const Document& document, std::string_view text,
                            std::string_view definition = {});

/// Cells that do not fit the grid stay on the plane, as a `misfit`.
Loaded make_pattern(const Document& document, std::string_view where, const StatedRule& stated,
                    Cells cells, Comments comments = {}, const Integer& generation = 0);

} // namespace vivace::detail
