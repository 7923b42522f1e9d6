/// Golly's macrocell format: a quadtree with a line for each distinct square, quarters first.
///
/// A line is either 8 x 8 cells as a picture, or a level and the line numbers of four quarters,
/// where 0 is an empty square. Files of many-state rules go down to single cells instead. The last
/// square is the root, and it is centred on Golly's origin, one row low.
#pragma once

#include <string_view>

#include <vivace/io.hpp>

#include "format/streams.hpp"

namespace vivace::detail {

/// Deep enough for anything that travels for 10^100000 generations.
constexpr unsigned deepest_macrocell_level = 400'000;

/// `text` is UTF-8 and starts at the `[M2]` line. `name` is what messages call it.
Pattern read_macrocell(std::string_view text, std::string_view name, const ReadOptions& options);

/// Writes without committing.
void write_macrocell(const Pattern& pattern, Sink& sink);

} // namespace vivace::detail
