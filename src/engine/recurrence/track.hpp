/// Where a ship of any size and speed will be, and whether it will ever meet another object.
///
/// A track is only a bound, in doubles, which are fine enough within the 2^40 cells that a shape
/// may span. glider.hpp says why engines need another form.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/box.hpp"

namespace vivace::detail {

/// The times at which two things in steady flight overlap, narrowed down an axis at a time.
template <class Number>
struct Encounter {
    Number from;
    Number until = std::numeric_limits<Number>::max();

    /// On this axis they overlap while the first, which gains `speed` in a unit of time, has gained
    /// from `least` to `most`. False once no time is left.
    bool narrow(Number least, Number most, Number speed) {
        if (speed == 0) {
            return least <= 0 && most >= 0;
        }
        from = std::max(from, std::min(least / speed, most / speed));
        until = std::min(until, std::max(least / speed, most / speed));
        return from <= until;
    }
};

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
