#pragma once

#include <array>

#include "core/box.hpp"

namespace vivace::detail {

/// One of the eight symmetries of a square: x and y change places, and then each is mirrored.
struct Orientation {
    bool swaps = false;
    bool mirrors_x = false;
    bool mirrors_y = false;

    /// About the cell (0, 0).
    constexpr Point operator()(Point cell) const {
        const Point swapped = swaps ? Point{cell.y, cell.x} : cell;
        return {mirrors_x ? -swapped.x : swapped.x, mirrors_y ? -swapped.y : swapped.y};
    }

    friend bool operator==(const Orientation&, const Orientation&) = default;
};

inline constexpr std::array<Orientation, 8> all_orientations = {{{false, false, false},
                                                                 {false, true, false},
                                                                 {false, false, true},
                                                                 {false, true, true},
                                                                 {true, false, false},
                                                                 {true, true, false},
                                                                 {true, false, true},
                                                                 {true, true, true}}};

} // namespace vivace::detail
