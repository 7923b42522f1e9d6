#pragma once

#include <string_view>

#include <vivace/universe.hpp>

namespace vivace::cli {

/// Takes over the terminal and plays `pattern` until the user quits. Throws `Interrupted`.
void play(const Pattern& pattern, std::string_view name, const UniverseOptions& options,
          bool paused);

} // namespace vivace::cli
