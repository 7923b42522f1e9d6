#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "render/framing.hpp"
#include "render/palette.hpp"

namespace vivace::detail {

/// `Universe::view`, or under a rule with more than two states `Universe::view_states`.
std::vector<std::uint8_t> view_of(const Universe& universe, const Viewport& viewport);
/// The same for a pattern at rest, which spares starting an engine.
std::vector<std::uint8_t> view_of(const Pattern& pattern, const Viewport& viewport);

/// One shot of a universe. It holds a byte for each cell in view, and paints rows on demand.
class Picture {
public:
    /// `view` is what `view_of` gives for `shot.viewport()`, under a rule with so many `states`.
    /// The empty cells at which `trail`, a view of the same place, is not 0 are shaded.
    Picture(const Shot& shot, std::vector<std::uint8_t> view, bool grid_lines, int states,
            std::vector<std::uint8_t> trail = {});

    std::int32_t width() const { return shot_.width; }
    std::int32_t height() const { return shot_.height; }
    bool has_grid_lines() const { return grid_lines_; }

    /// The squares in view: cells, or zoomed out blocks of them.
    const Viewport& viewport() const { return viewport_; }
    Ink ink_at(std::size_t column, std::size_t row) const {
        const std::size_t at = (row * viewport_.width) + column;
        return view_[at] == 0 && !trail_.empty() && trail_[at] != 0 ? ink::trail
                                                                    : shades_[view_[at]];
    }

    /// Valid until the next call.
    std::span<const Ink> row(std::int32_t y);

private:
    /// Sets `dead_slice_` and `live_slice_` to row `y` of a magnified cell.
    void slice_cells(std::int32_t y);

    Shot shot_;
    Viewport viewport_;
    std::vector<std::uint8_t> view_;
    std::vector<std::uint8_t> trail_;
    bool shows_states_;
    bool grid_lines_;
    // How many pixels of the first cell lie outside the picture.
    std::int32_t hidden_x_;
    std::int32_t hidden_y_;
    std::array<Ink, 256> shades_{};
    std::vector<Ink> dead_slice_;
    std::vector<Ink> live_slice_;
    std::vector<Ink> row_;
};

} // namespace vivace::detail
