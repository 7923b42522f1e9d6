#include "render/picture.hpp"

#include <algorithm>
#include <cmath>

#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

constexpr std::int32_t least_scale_for_grid_lines = 5;
constexpr std::int32_t least_scale_for_round_corners = 8;

/// How much of pixel (x, y) a square with rounded corners covers, from its distance to the outline.
double rounded_square_coverage(std::int32_t x, std::int32_t y, std::int32_t side) {
    const double radius = side / 5.0;
    const auto beyond_core = [&](std::int32_t position) {
        return std::max(0.0, std::abs(position + 0.5 - (side / 2.0)) - ((side / 2.0) - radius));
    };
    return radius + 0.5 - std::hypot(beyond_core(x), beyond_core(y));
}

} // namespace

std::vector<std::uint8_t> view_of(const Universe& universe, const Viewport& viewport) {
    return universe.rule().states() > 2 ? universe.view_states(viewport) : universe.view(viewport);
}

std::vector<std::uint8_t> view_of(const Pattern& pattern, const Viewport& viewport) {
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(viewport.width) * viewport.height);
    if (!pixels.empty()) {
        const auto draw = pattern.states() > 2 ? &Cells::draw_states : &Cells::draw;
        (PatternAccess::cells(pattern).*draw)(viewport, pixels);
    }
    return pixels;
}

Picture::Picture(const Shot& shot, std::vector<std::uint8_t> view, bool grid_lines, int states,
                 std::vector<std::uint8_t> trail)
    : shot_(shot), viewport_(shot.viewport()), view_(std::move(view)), trail_(std::move(trail)),
      shows_states_(states > 2),
      grid_lines_(grid_lines && shot.zoom.magnification >= least_scale_for_grid_lines),
      hidden_x_(static_cast<std::int32_t>((shot.x % shot.zoom.magnification).to_int64())),
      hidden_y_(static_cast<std::int32_t>((shot.y % shot.zoom.magnification).to_int64())),
      dead_slice_(shot.zoom.magnification), live_slice_(shot.zoom.magnification),
      row_(static_cast<std::size_t>(viewport_.width) * shot.zoom.magnification) {
    for (int byte = 0; byte < (shows_states_ ? states : std::ssize(shades_)); ++byte) {
        shades_[byte] = shows_states_ ? ink_of_state(byte, states)
                                      : ink_of_density(static_cast<std::uint8_t>(byte));
    }
}

std::span<const Ink> Picture::row(std::int32_t y) {
    const std::int32_t scale = shot_.zoom.magnification;
    const std::size_t columns = viewport_.width;
    const std::size_t first = (y + hidden_y_) / scale * columns;
    const auto bytes = std::span(view_).subspan(first, columns);
    const auto is_trail = [&](std::size_t x) {
        return !trail_.empty() && bytes[x] == 0 && trail_[first + x] != 0;
    };
    if (scale == 1) {
        std::ranges::transform(bytes, row_.begin(),
                               [&](std::uint8_t byte) { return shades_[byte]; });
        for (std::size_t x = 0; x < columns && !trail_.empty(); ++x) {
            row_[x] = is_trail(x) ? ink::trail : row_[x];
        }
        return row_;
    }
    slice_cells((y + hidden_y_) % scale);
    auto out = row_.begin();
    for (std::size_t x = 0; x < columns; ++x) {
        // A palette has no room for blends of every state, so such cells are square.
        if (shows_states_ || is_trail(x)) {
            const Ink fill = is_trail(x) ? ink::trail : shades_[bytes[x]];
            out = std::ranges::replace_copy(dead_slice_, out, ink::background, fill).out;
        } else {
            out = std::ranges::copy(bytes[x] != 0 ? live_slice_ : dead_slice_, out).out;
        }
    }
    return std::span(row_).subspan(hidden_x_, shot_.width);
}

void Picture::slice_cells(std::int32_t y) {
    const std::int32_t scale = shot_.zoom.magnification;
    // Each cell draws the lines on its right and below it.
    const std::int32_t side = grid_lines_ ? scale - 1 : scale;
    const bool rounded = grid_lines_ && scale >= least_scale_for_round_corners;
    for (std::int32_t x = 0; x < scale; ++x) {
        if (x == side || y == side) {
            dead_slice_[x] = live_slice_[x] = ink::grid_line;
        } else {
            dead_slice_[x] = ink::background;
            live_slice_[x] = ink_of_coverage(rounded ? rounded_square_coverage(x, y, side) : 1);
        }
    }
}

} // namespace vivace::detail
