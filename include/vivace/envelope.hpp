#pragma once

#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>
#include <vivace/universe.hpp>

namespace vivace {

/// Every cell that is alive now or in any of the next `generations`, with the rule, grid,
/// generation and comments of `pattern`. Throws `Cancelled` if `progress` cancels.
Pattern envelope(const Pattern& pattern, const Integer& generations,
                 const UniverseOptions& options = {}, const ProgressCallback& progress = {});

} // namespace vivace
