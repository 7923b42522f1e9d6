/// The colours of Vivace. Pictures are indexed, so PNG and GIF hold the very same pixels, and the
/// browser's viewer takes its colours from here too.
#pragma once

#include <cstdint>
#include <vector>

#include <vivace/render.hpp>

namespace vivace::detail {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
};

/// An index into a `Palette`.
using Ink = std::uint8_t;

namespace ink {
constexpr Ink background = 0;
constexpr Ink grid_line = 1;
/// No picture uses it; in a GIF it means "as in the frame before".
constexpr Ink unchanged = 2;
/// Where a cell has been: one of the faint blends.
constexpr Ink trail = 5;
} // namespace ink

/// Its size is a power of two.
using Palette = std::vector<Colour>;

/// For a rule with more than two states, those of `ink_of_state` follow the named inks.
Palette palette_of(Theme theme, const Rule& rule = {});

/// The rule's colour for a state other than 0, changed if it would not show against the theme's.
Colour state_colour(const Rule& rule, int state, Theme theme);

/// Beyond 251 states, a few pairs of neighbouring states share an ink.
Ink ink_of_state(int state, int states);

/// The ink for a byte of `Universe::view`: 255 is a live cell. The scale is logarithmic, since
/// most of Life is a few percent full, and starts well clear of the background, so that a lone
/// glider shows.
Ink ink_of_density(std::uint8_t density);

/// The ink for a pixel at a live cell's rounded corner, of which `share` (0 to 1) is covered.
Ink ink_of_coverage(double share);

} // namespace vivace::detail
