/// A pattern and the player that runs it, as one web page. `render` saves it, and a notebook frames
/// it. The player is dist/vivace.js, which a build takes in if `./dev web` has made it by then.
#pragma once

#include <optional>
#include <string_view>

#include <vivace/render.hpp>

#include "format/bytes/sink.hpp"

namespace vivace::detail {

struct PageOptions {
    /// By default, the reader's own.
    std::optional<Theme> theme{};
    /// Generations a second.
    double speed = 10;
    bool autoplay = true;
    bool explain = false;
};

/// Empty in a build that has none. CMake writes the definition.
std::string_view player_script();

/// Throws `Error`, which says how to get the player, in a build that has none.
void require_player();

/// Writes without committing.
void write_html(const Pattern& pattern, Sink& sink, const PageOptions& options);

} // namespace vivace::detail
