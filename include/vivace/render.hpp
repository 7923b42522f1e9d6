#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <vivace/geometry.hpp>
#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>
#include <vivace/universe.hpp>

namespace vivace {

enum class Theme : std::uint8_t { dark, light };

struct RenderOptions {
    /// Pixels per cell: a whole number, or 1/2, 1/4, 1/8... 0 picks one that suits a screen.
    double scale = 0;
    Theme theme = Theme::dark;
    /// They are drawn only at a scale of 5 or more.
    bool grid_lines = true;
    /// The cells to show. By default: a whole board, else every live cell of every frame.
    std::optional<Rect> area{};
    /// The length of a film. 0 means a seamless loop if the pattern repeats, or until it freezes if
    /// it does, else 100 frames.
    std::int64_t frames = 0;
    /// Generations from one frame to the next.
    Integer every = 1;
    /// Frames a second, up to 50, or 120 in a video. 0 picks a pace that suits the length.
    double fps = 0;
    /// What advances the frames.
    UniverseOptions universe{};
    ProgressCallback progress{};
    /// Cells to shade where nothing lives, such as an `envelope`. In a film the trail grows by
    /// every generation that passes, so an empty one will do, and no loop is looked for.
    std::optional<Pattern> trail{};
    /// Seconds for which a film shows its first frame, and its last.
    double hold = 0;
};

/// Replaces `file` atomically with a picture (`.png`, `.svg`) or a film: a looping `.gif`, or
/// `.mp4` or `.webm` through the `ffmpeg` on the PATH. It never replaces the pattern's own source.
/// `.html` is a web page that plays the pattern, in a build that has the player.
/// Returns false, and leaves the file as it was, if `options.progress` cancelled.
bool render(const Pattern& pattern, const std::filesystem::path& file,
            const RenderOptions& options = {});

/// What `render` would put in a `.png` file. Throws `Cancelled` if `options.progress` cancels.
std::string to_png(const Pattern& pattern, const RenderOptions& options = {});

} // namespace vivace
