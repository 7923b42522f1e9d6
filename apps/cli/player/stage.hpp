/// The part of the terminal that shows cells, and the camera that looks through it.
///
/// A character is about twice as tall as it is wide, so it holds square dots either as 1 x 2 half
/// blocks or as 2 x 4 braille. Blocks are used while each cell can have one, and braille beyond.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "player/terminal.hpp"
#include "render/framing.hpp"

namespace vivace::cli {

class Stage {
public:
    /// Fills the terminal but for two rows at the bottom.
    explicit Stage(Terminal& terminal) : terminal_(terminal) {}

    void fit(const Rect& scene);
    /// By an eighth of the stage for each unit.
    void pan(int rightward, int downward);
    /// By a factor of two for each unit.
    void zoom_out(int steps);
    void switch_glyphs() { wants_braille_ = !uses_braille(); }

    /// The view that `draw` needs.
    Viewport viewport() const { return shot().viewport(); }
    void draw(std::vector<std::uint8_t> view, const Rule& rule, const Grid& grid) const;
    /// Such as `1:8`, for a dot that stands for 8 x 8 cells.
    std::string scale() const;

private:
    int columns() const { return std::max(terminal_.columns(), 1); }
    int rows() const { return std::max(terminal_.rows() - 2, 1); }
    bool uses_braille() const {
        return terminal_.has_unicode() && wants_braille_.value_or(zoom_ > 0);
    }
    int dots_per_column() const { return uses_braille() ? 2 : 1; }
    detail::Shot shot() const;
    void draw_border(const Grid& grid) const;

    Terminal& terminal_;
    Integer centre_x_;
    Integer centre_y_;
    int zoom_ = 0; // A column is 2^zoom_ cells wide.
    std::optional<bool> wants_braille_;
};

} // namespace vivace::cli
