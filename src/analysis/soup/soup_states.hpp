#pragma once

#include <functional>

#include "pattern/cells.hpp"

namespace vivace::detail {

/// Gives the `live` cells states from 1 to `states` - 1, each bit of which comes from
/// `coin_flips(plane)`. Every state occurs, though not equally often.
Cells with_random_states(const Cells& live, int states,
                         const std::function<Cells(int plane)>& coin_flips);

} // namespace vivace::detail
