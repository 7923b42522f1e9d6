/// The plan of an animation, made by a rehearsal: the pattern is run once without drawing, to see
/// how far it spreads and whether it comes back to its first frame. If it does, the animation ends
/// just before that, and so loops without a seam. If it comes back elsewhere it is a spaceship:
/// the camera then travels with it at a steady speed, and the grid slides by underneath. If
/// it freezes, the animation ends with the first frame that shows it so.
#pragma once

#include <cstdint>

#include <vivace/render.hpp>

#include "render/framing.hpp"

namespace vivace::detail {

struct Storyboard {
    std::int64_t frames = 1;
    /// The cells that the first frame shows.
    Rect area{};
    /// How many cells the camera travels in one loop.
    Integer dx{};
    Integer dy{};

    /// Where the camera stands for frame `index`.
    Shot shot(const Shot& first, std::int64_t index) const;
};

Storyboard rehearse(const Pattern& pattern, const RenderOptions& options);

} // namespace vivace::detail
