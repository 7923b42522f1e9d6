#include <vivace/render.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <vivace/envelope.hpp>
#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "engine/random.hpp"
#include "pattern/areas.hpp"
#include "pattern/cells.hpp"
#include "render/encoders.hpp"
#include "render/html.hpp"
#include "render/render.hpp"
#include "render/storyboard.hpp"

namespace vivace {
namespace detail {
namespace {

/// Small patterns are magnified to about the size of an illustration. Larger ones keep a pixel for
/// each cell up to about the size of a screen, and beyond that are shaded. A board is a
/// picture of its own, so it fills one however few cells it has.
Shot first_shot(const Rect& area, const Grid& grid, const RenderOptions& options,
                std::int32_t longest_side) {
    if (options.scale != 0) {
        return shot_of(area, zoom_of_scale(options.scale));
    }
    const Zoom magnified = zoom_to_fit(area, 960, 720, grid.is_board() ? 160 : 24);
    return shot_of(area, magnified.magnification > 1
                             ? magnified
                             : zoom_to_fit(area, longest_side, longest_side, 1));
}

/// A picture holds a byte for each square in view, and a film one for each pixel of a frame.
void require_memory(const Shot& shot, bool is_film, const Pattern& pattern,
                    const RenderOptions& options) {
    const Viewport view = shot.viewport();
    // States are put together from their planes.
    const double views = (pattern.states() > 2 ? 3 : 1) + (options.trail ? 1 : 0);
    const double bytes =
        (views * view.width * view.height) + (is_film ? 1.0 * shot.width * shot.height : 0);
    check_memory(fmt::format("a picture of {}x{} pixels", shot.width, shot.height), bytes,
                 resolve_memory(options.universe.memory), "give a smaller scale");
}

/// Short loops go slowly enough to follow.
double pace_of(std::int64_t frames) {
    return std::clamp(1.5 * static_cast<double>(frames), 3.0, 20.0);
}

/// What `options.trail` holds, all in state 1.
std::optional<Cells> first_trail(const RenderOptions& options) {
    return options.trail ? std::optional(PatternAccess::cells(*options.trail).occupied())
                         : std::nullopt;
}

Picture paint_shot(const Shot& shot, std::vector<std::uint8_t> view,
                   const std::optional<Cells>& trail, int states, const RenderOptions& options) {
    std::vector<std::uint8_t> trail_view(trail ? view.size() : 0);
    if (trail) {
        trail->draw(shot.viewport(), trail_view);
    }
    return {shot, std::move(view), options.grid_lines, states, std::move(trail_view)};
}

/// `start` is given the first shot, the colours and the frames a second.
template <class Start>
void write_film(const Pattern& pattern, std::int32_t longest_side, const RenderOptions& options,
                const Start& start) {
    // A size that is absurd from the first frame is refused before the rehearsal.
    first_shot(options.area.value_or(scene_of(pattern.grid(), pattern.bounds())), pattern.grid(),
               options, longest_side);
    const Storyboard plan = rehearse(pattern, options);
    Work work(options.progress, {.total = plan.frames});
    const Shot first = first_shot(plan.area, pattern.grid(), options, longest_side);
    require_memory(first, /*is_film=*/true, pattern, options);
    Universe universe(pattern, options.universe);
    UniverseOptions for_trail = options.universe;
    for_trail.random = universe.random();
    const double fps = options.fps != 0 ? options.fps : pace_of(plan.frames);
    const std::unique_ptr<FrameWriter> film =
        start(first, palette_of(options.theme, pattern.rule()), fps);
    std::optional<Cells> trail = first_trail(options);
    for (std::int64_t index = 0; index < plan.frames; ++index) {
        work.report(index);
        if (index > 0 && trail) { // It gains the cells from now until just before the next frame.
            const Pattern visited = envelope(universe.snapshot(), options.every - 1, for_trail);
            trail = *trail | PatternAccess::cells(visited).occupied();
        }
        universe.advance(index > 0 ? options.every : 0);
        const Shot shot = plan.shot(first, index);
        Picture picture =
            paint_shot(shot, view_of(universe, shot.viewport()), trail, pattern.states(), options);
        const bool is_held = index == 0 || index + 1 == plan.frames;
        film->add_frame(picture, std::max(1 / fps, is_held ? options.hold : 0));
    }
    film->finish();
}

void write_still(const Pattern& pattern, PictureFormat format, Sink& sink,
                 const RenderOptions& options) {
    Work work(options.progress, {.total = 1});
    work.report(0);
    constexpr std::int32_t longest_side = 2048;
    const std::optional<Cells> trail = first_trail(options);
    const Rect area = options.area.value_or(scene_of(
        pattern.grid(), enclosing(pattern.bounds(), trail ? trail->bounds() : std::nullopt)));
    const Shot shot = first_shot(area, pattern.grid(), options, longest_side);
    require_memory(shot, /*is_film=*/false, pattern, options);
    Picture picture =
        paint_shot(shot, view_of(pattern, shot.viewport()), trail, pattern.states(), options);
    const Palette palette = palette_of(options.theme, pattern.rule());
    if (format == PictureFormat::svg) {
        write_svg(picture, palette, sink);
    } else {
        write_png(picture, palette, sink);
    }
}

void check_page_options(const RenderOptions& options) {
    refuse_random(options.universe.random, "a web page");
    const bool frames_it = options.scale != 0 || options.area || !options.grid_lines;
    if (frames_it || options.frames != 0 || options.hold != 0 || options.trail) {
        throw Error("a web page frames the pattern itself and plays without end, so it takes a "
                    "theme and a pace, and no scale, area, grid, trail, length or hold");
    }
}

bool is_still(PictureFormat format) {
    return format == PictureFormat::png || format == PictureFormat::svg;
}

bool is_video(PictureFormat format) {
    return format == PictureFormat::mp4 || format == PictureFormat::webm;
}

} // namespace

PictureFormat picture_format_of(const std::filesystem::path& file) {
    std::vector<std::string> endings;
    endings.reserve(picture_format_names.size());
    for (const std::string_view name : picture_format_names) {
        endings.push_back(fmt::format(".{}", name));
        if (scan::is(file.extension().string(), endings.back())) {
            return static_cast<PictureFormat>(endings.size() - 1);
        }
    }
    throw Error(
        fmt::format("{}: a picture's name must end in {}", printable(file.string()),
                    list_in_words(std::vector<std::string_view>(endings.begin(), endings.end()))));
}

void check_render_options(const RenderOptions& options, PictureFormat format) {
    if (format == PictureFormat::html) {
        check_page_options(options);
    }
    if (options.scale != 0) {
        zoom_of_scale(options.scale);
    }
    if (options.area && (options.area->width < 1 || options.area->height < 1)) {
        throw Error("the area holds no cells: give a width and a height of at least 1");
    }
    if (options.frames < 0 || options.frames > most_frames) {
        throw Error(fmt::format("cannot make {} frames: the limit is 1,000,000", options.frames));
    }
    if (is_still(format) && (options.frames > 1 || options.hold != 0)) {
        throw Error(fmt::format("{} holds one frame: for an animation, name a .gif, .mp4 or .webm "
                                "file",
                                format == PictureFormat::png ? "a PNG" : "an SVG"));
    }
    if (std::isnan(options.hold) || options.hold < 0 || options.hold > longest_hold) {
        throw Error(fmt::format("cannot hold a frame for {} seconds: give 0 to {}", options.hold,
                                longest_hold));
    }
    if (options.every < 1) {
        throw Error("frames must be at least 1 generation apart");
    }
    const double fastest = is_video(format) ? fastest_video : fastest_gif;
    const bool playable = options.fps >= slowest_film && options.fps <= fastest;
    if (options.fps != 0 && !playable) {
        const char* const film = is_video(format) ? "video" : "GIF";
        throw Error(fmt::format("a {} cannot play {} frames a second: give {} to {}",
                                format == PictureFormat::html ? "page" : film, options.fps,
                                slowest_film, fastest));
    }
}

std::unique_ptr<Sink> open_picture_sink(const Pattern& pattern, const std::filesystem::path& file) {
    if (const PictureFormat format = picture_format_of(file); is_video(format)) {
        find_ffmpeg();
    } else if (format == PictureFormat::html) {
        require_player();
    }
    if (was_read_from(pattern, file)) {
        throw Error(fmt::format("{}: the pattern was read from it, so drawing over it would lose "
                                "the original; draw to another file",
                                printable(file.string())));
    }
    return open_file_sink(file);
}

void write_gif(const Pattern& pattern, Sink& sink, const RenderOptions& options) {
    write_film(pattern, 1024, options, [&](const Shot& shot, const Palette& palette, double) {
        return gif_writer(sink, shot, palette);
    });
}

void write_picture(const Pattern& pattern, PictureFormat format, Sink& sink,
                   const RenderOptions& options) {
    check_render_options(options, format);
    if (is_still(format)) {
        write_still(pattern, format, sink, options);
    } else if (format == PictureFormat::html) {
        const double pace = options.fps != 0 ? options.fps : PageOptions().speed;
        write_html(pattern, sink, {options.theme, pace * options.every.to_double()});
    } else if (is_video(format)) {
        const std::string_view name = picture_format_names[static_cast<std::size_t>(format)];
        write_film(pattern, 2048, options,
                   [&](const Shot& shot, const Palette& palette, double fps) {
                       return video_writer(sink, name, shot, palette, fps);
                   });
    } else {
        write_gif(pattern, sink, options);
    }
}

} // namespace detail

bool render(const Pattern& pattern, const std::filesystem::path& file,
            const RenderOptions& options) {
    const detail::PictureFormat format = detail::picture_format_of(file);
    const auto sink = detail::open_picture_sink(pattern, file);
    try {
        detail::write_picture(pattern, format, *sink, options);
    } catch (const Cancelled&) {
        if (!options.progress) {
            throw;
        }
        return false;
    }
    sink->commit();
    return true;
}

std::string to_png(const Pattern& pattern, const RenderOptions& options) {
    std::string png;
    detail::SinkTo sink([&](std::string_view bytes) { png += bytes; });
    detail::write_picture(pattern, detail::PictureFormat::png, sink, options);
    return png;
}

} // namespace vivace
