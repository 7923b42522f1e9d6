/// What `parent` and `search` share.
#pragma once

#include <algorithm>

#include <vivace/error.hpp>

#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {

/// As the library takes it, where 0 means none.
inline double search_time_limit(const Arguments& arguments) {
    constexpr double shortest = 1e-9;
    const auto seconds = arguments.real("--time-limit", 0, 1e300);
    return seconds ? std::max(*seconds, shortest) : 0;
}

/// Returns `work(progress)`, which keeps the time limit itself, so as to say what it reached.
template <class Work>
auto metered_search(const Arguments& arguments, const Work& work) {
    Meter meter(arguments, "second");
    return work([&](const Progress& progress) {
        meter.update(progress);
        return !interrupted();
    });
}

} // namespace vivace::cli
