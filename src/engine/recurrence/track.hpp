/// Where a ship of any size and speed will be, and whether it will ever meet another object.
///
/// A track is only a bound, in doubles, which are fine enough within the 2^40 cells that a shape
/// may span.
#pragma once

#include <cstdint>

#include "core/box.hpp"

namespace vivace::detail {

/// A box that moves steadily, and holds a periodic shape at every generation.
struct Track {
    struct Axis {
        /// At generation 0.
        double low = 0;
        double high = 0;
        double speed = 0;
    };

    Axis x{};
    Axis y{};

    static Track standing(const Box& box);

    /// The track of the same shape, were it shifted by `offset` at `generation`.
    Track placed(Point offset, std::int64_t generation = 0) const;
    /// Holds the shape at all generations from `first` to `last`.
    Box swept(std::int64_t first, std::int64_t last) const;
    /// Whether the boxes come within `reach` of each other at `generation` or later.
    bool meets(const Track& other, std::int64_t reach, std::int64_t generation = 0) const;
};

} // namespace vivace::detail
