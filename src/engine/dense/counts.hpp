#pragma once

#include <cstdint>

namespace vivace::detail {

/// Two series, with a place for each generation to come, to which a run adds. Either may be null.
struct Counts {
    /// The live cells after it.
    std::int64_t* populations = nullptr;
    /// The cells that it changes.
    std::int64_t* activity = nullptr;

    bool empty() const { return populations == nullptr && activity == nullptr; }
    Counts after(std::int64_t generations) const {
        return {populations == nullptr ? nullptr : populations + generations,
                activity == nullptr ? nullptr : activity + generations};
    }
};

} // namespace vivace::detail
