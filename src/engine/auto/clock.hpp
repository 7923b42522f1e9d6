#pragma once

#include <chrono>
#include <functional>

namespace vivace::detail {

/// Seconds from any fixed moment. Time affects how a run is computed, and never its cells.
using Clock = std::function<double()>;

inline double steady_seconds() {
    using namespace std::chrono;
    return duration<double>(steady_clock::now().time_since_epoch()).count();
}

} // namespace vivace::detail
