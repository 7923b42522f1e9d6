#include "render/framing.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/commas.hpp"
#include "pattern/areas.hpp"

namespace vivace::detail {
namespace {

constexpr std::int32_t longest_picture_side = 65'535; // All that a GIF can hold.
constexpr std::int64_t most_picture_pixels = std::int64_t{1} << 28;

/// How many pixels the cells from `start` touch.
Integer pixels_across(const Integer& start, const Integer& length, Zoom zoom) {
    return zoom.pixel_of(start + length - 1) + zoom.magnification - zoom.pixel_of(start);
}

} // namespace

Viewport Shot::viewport() const {
    const auto squares = [&](const Integer& start, std::int32_t length) {
        const std::int64_t hidden = (start % zoom.magnification).to_int64();
        return static_cast<std::int32_t>(((hidden + length - 1) / zoom.magnification) + 1);
    };
    return {x / zoom.magnification, y / zoom.magnification, squares(x, width), squares(y, height),
            zoom.level};
}

Rect scene_of(const Grid& grid, const std::optional<Rect>& live_cells) {
    const Rect live = live_cells.value_or(Rect{-4, -4, 8, 8});
    const Integer margin = 2 + std::max(live.width, live.height) / 40;
    Rect scene = spanning(grid, {live.x - margin, live.y - margin, live.width + 2 * margin,
                                 live.height + 2 * margin});
    // A board may have no cells at all, but a picture needs a pixel.
    scene.width = std::max<Integer>(scene.width, 1);
    scene.height = std::max<Integer>(scene.height, 1);
    return scene;
}

Zoom zoom_to_fit(const Rect& area, std::int32_t width, std::int32_t height,
                 std::int32_t most_magnification) {
    const Integer magnification =
        std::min({width / area.width, height / area.height, Integer(most_magnification)});
    if (magnification >= 1) {
        return {.magnification = static_cast<std::int32_t>(magnification.to_int64())};
    }
    // Start just short of the answer, since an area can be thousands of levels wide.
    const Integer excess = std::max(area.width / width, area.height / height);
    Zoom zoom{.level = static_cast<std::uint32_t>(excess.bit_width() - 1)};
    while (pixels_across(area.x, area.width, zoom) > width ||
           pixels_across(area.y, area.height, zoom) > height) {
        ++zoom.level;
    }
    return zoom;
}

Zoom zoom_of_scale(double scale) {
    if (scale > longest_picture_side) {
        throw Error(
            fmt::format("scale {:g} is too large: the limit is 65,535 pixels a side", scale));
    }
    if (scale >= 1 && scale == std::floor(scale)) {
        return {.magnification = static_cast<std::int32_t>(scale)};
    }
    int exponent = 0;
    if (scale < 1 && std::frexp(scale, &exponent) == 0.5) {
        return {.level = static_cast<std::uint32_t>(1 - exponent)};
    }
    throw Error(fmt::format("scale {:g} would blur the cells: give a whole number of pixels per "
                            "cell, or 1/2, 1/4, 1/8 and so on",
                            scale));
}

Shot shot_of(const Rect& area, Zoom zoom) {
    const Integer width = pixels_across(area.x, area.width, zoom);
    const Integer height = pixels_across(area.y, area.height, zoom);
    if (std::max(width, height) > longest_picture_side || width * height > most_picture_pixels) {
        throw Error(fmt::format("the picture would be {} x {} pixels, but the limit is 65,535 a "
                                "side and 16,384 x 16,384 in all; give a smaller scale, or none",
                                abbreviated(width), abbreviated(height)));
    }
    return {zoom.pixel_of(area.x), zoom.pixel_of(area.y),
            static_cast<std::int32_t>(width.to_int64()),
            static_cast<std::int32_t>(height.to_int64()), zoom};
}

} // namespace vivace::detail
