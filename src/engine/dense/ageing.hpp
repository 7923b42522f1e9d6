/// The pass that follows each two-state step under a Generations rule (see generations.hpp).
#pragma once

#include <array>
#include <cstddef>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// The cells in state 1; those in any state but 0; and then a plane for each bit of the state.
constexpr std::size_t live_plane = 0;
constexpr std::size_t occupied_plane = 1;
constexpr std::size_t first_state_plane = 2;

/// Where each plane's lines are.
using PlaneLines = std::array<Word* const*, first_state_plane + 8>;

/// Brings `lines` lines of `words` words each into the generation that the live plane has reached.
/// There are more than two `states`.
void age_cells(int states, const PlaneLines& planes, std::size_t lines, std::size_t words);

} // namespace vivace::detail
