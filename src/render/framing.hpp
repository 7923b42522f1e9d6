/// Where the camera stands: which cells a picture shows, and how large.
#pragma once

#include <cstdint>
#include <optional>

#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>

namespace vivace::detail {

/// A square of 2^level cells a side is drawn `magnification` pixels a side. One of the two is
/// always at its least: pictures are zoomed out or zoomed in.
struct Zoom {
    std::uint32_t level = 0;
    std::int32_t magnification = 1;

    /// The pixel at which cell `coordinate` starts.
    Integer pixel_of(const Integer& coordinate) const {
        return (coordinate * magnification) >> level;
    }
};

/// A window on the endless picture of the plane, in which pixel (0, 0) shows cell (0, 0).
struct Shot {
    Integer x{};
    Integer y{};
    std::int32_t width = 0;
    std::int32_t height = 0;
    Zoom zoom{};

    /// What to ask a `Universe` for, in order to paint the shot.
    Viewport viewport() const;
};

/// What is worth showing: the grid where it is bounded, else the live cells and a margin.
Rect scene_of(const Grid& grid, const std::optional<Rect>& live_cells);

/// The closest zoom at which `area` fits in `width` x `height` pixels, each at least 2.
Zoom zoom_to_fit(const Rect& area, std::int32_t width, std::int32_t height,
                 std::int32_t most_magnification);

/// The zoom for `RenderOptions::scale`. Throws `Error` if it is not one of the scales allowed.
Zoom zoom_of_scale(double scale);

/// Throws `Error`, naming the limit, if the picture would be too large.
Shot shot_of(const Rect& area, Zoom zoom);

} // namespace vivace::detail
