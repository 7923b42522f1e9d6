#include <vivace/render.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <vivace/envelope.hpp>
#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "pattern/areas.hpp"
#include "pattern/cells.hpp"
#include "render/gif.hpp"
#include "render/png.hpp"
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

/// A picture holds a byte for each square in view, and its encoder some for each pixel.
void require_memory(const Shot& shot, double bytes_per_pixel, const Pattern& pattern,
                    const RenderOptions& options) {
    const Viewport view = shot.viewport();
    // States are put together from their planes.
    const double views = (pattern.states() > 2 ? 3 : 1) + (options.trail ? 1 : 0);
    const double bytes =
        (views * view.width * view.height) + (bytes_per_pixel * shot.width * shot.height);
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
    Picture picture(shot, std::move(view), options.grid_lines, states);
    picture.add_trail(std::move(trail_view));
    return picture;
}

void write_gif(const Pattern& pattern, Sink& sink, const RenderOptions& options) {
    constexpr std::int32_t longest_side = 1024;
    // A size that is absurd from the first frame is refused before the rehearsal.
    first_shot(options.area.value_or(scene_of(pattern.grid(), pattern.bounds())), pattern.grid(),
               options, longest_side);
    const Storyboard plan = rehearse(pattern, options);
    Work work(options.progress, {.total = plan.frames});
    const Shot first = first_shot(plan.area, pattern.grid(), options, longest_side);
    require_memory(first, 1, pattern, options);
    Universe universe(pattern, options.universe);
    GifWriter gif(sink, first.width, first.height, palette_of(options.theme, pattern.rule()),
                  options.fps != 0 ? options.fps : pace_of(plan.frames));
    std::optional<Cells> trail = first_trail(options);
    for (std::int64_t index = 0; index < plan.frames; ++index) {
        work.report(index);
        if (index > 0 && trail) { // It gains the cells from now until just before the next frame.
            const Pattern visited =
                envelope(universe.snapshot(), options.every - 1, options.universe);
            trail = *trail | PatternAccess::cells(visited).occupied();
        }
        universe.advance(index > 0 ? options.every : 0);
        const Shot shot = plan.shot(first, index);
        Picture picture =
            paint_shot(shot, view_of(universe, shot.viewport()), trail, pattern.states(), options);
        gif.add_frame(picture);
    }
    gif.finish();
}

std::string draw_png(const Pattern& pattern, const RenderOptions& options) {
    Work work(options.progress, {.total = 1});
    work.report(0);
    constexpr std::int32_t longest_side = 2048;
    const std::optional<Cells> trail = first_trail(options);
    const Rect area = options.area.value_or(scene_of(
        pattern.grid(), enclosing(pattern.bounds(), trail ? trail->bounds() : std::nullopt)));
    const Shot shot = first_shot(area, pattern.grid(), options, longest_side);
    require_memory(shot, 0.5 / shot.zoom.magnification, pattern, options);
    Picture picture =
        paint_shot(shot, view_of(pattern, shot.viewport()), trail, pattern.states(), options);
    return encode_png(picture, palette_of(options.theme, pattern.rule()));
}

} // namespace

PictureFormat picture_format_of(const std::filesystem::path& file) {
    if (!names_picture(file)) {
        throw Error(fmt::format("{}: a picture's name must end in .png or .gif", file.string()));
    }
    return scan::is(file.extension().native(), ".png") ? PictureFormat::png : PictureFormat::gif;
}

void check_render_options(const RenderOptions& options, PictureFormat format) {
    if (options.scale != 0) {
        zoom_of_scale(options.scale);
    }
    if (options.area && (options.area->width < 1 || options.area->height < 1)) {
        throw Error("the area holds no cells: give a width and a height of at least 1");
    }
    if (options.frames < 0 || options.frames > most_frames) {
        throw Error(fmt::format("cannot make {} frames: the limit is 1,000,000", options.frames));
    }
    if (format == PictureFormat::png && options.frames > 1) {
        throw Error("a PNG holds one frame: for an animation, name a .gif file");
    }
    if (options.every < 1) {
        throw Error("frames must be at least 1 generation apart");
    }
    const bool playable = options.fps >= slowest_gif && options.fps <= fastest_gif;
    if (options.fps != 0 && !playable) {
        throw Error(fmt::format("a GIF cannot play {} frames a second: give {} to {}", options.fps,
                                slowest_gif, fastest_gif));
    }
}

void write_picture(const Pattern& pattern, PictureFormat format, Sink& sink,
                   const RenderOptions& options) {
    check_render_options(options, format);
    if (format == PictureFormat::gif) {
        write_gif(pattern, sink, options);
    } else {
        sink.write(draw_png(pattern, options));
    }
}

} // namespace detail

bool render(const Pattern& pattern, const std::filesystem::path& file,
            const RenderOptions& options) {
    const detail::PictureFormat format = detail::picture_format_of(file);
    const auto sink = detail::open_file_sink(file);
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
    detail::check_render_options(options, detail::PictureFormat::png);
    return detail::draw_png(pattern, options);
}

} // namespace vivace
