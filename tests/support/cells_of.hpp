#pragma once

#include "pattern/shape.hpp"

namespace vivace::detail {

inline Shape cells_of(const Pattern& pattern) {
    return list_cells(PatternAccess::cells(pattern)).value();
}

} // namespace vivace::detail
