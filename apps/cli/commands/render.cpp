#include <cfloat>

#include <fmt/core.h>

#include <vivace/envelope.hpp>

#include "commands/commands.hpp"
#include "core/text/printable.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/stages.hpp"
#include "render/render.hpp"

namespace vivace::cli {
namespace {

/// `8`, `0.25` or `1/4`.
double parse_scale(const std::string& text) try {
    const bool is_fraction = text.starts_with("1/");
    const double number =
        detail::parse_real("", text.substr(is_fraction ? 2 : 0), DBL_MIN, DBL_MAX);
    return is_fraction ? 1 / number : number;
} catch (const UsageError&) {
    throw UsageError(
        fmt::format("--scale: {} is not a scale; give the pixels per cell, such as 8 or 1/4",
                    detail::quoted_excerpt(text)));
}

RenderOptions render_options(const Arguments& arguments) {
    RenderOptions options{
        .theme = arguments.text("--theme") == "light" ? Theme::light : Theme::dark,
        .grid_lines = !arguments.has("--no-grid"),
        .frames = arguments.whole("--frames", 1, detail::most_frames).value_or(0),
        .every = arguments.count("--every").value_or(1),
        .fps = arguments.real("--fps", detail::slowest_film, detail::fastest_video).value_or(0),
        .universe = universe_options(arguments),
        .hold = arguments.real("--hold", 0, detail::longest_hold).value_or(0),
    };
    if (arguments.has("--trail")) {
        options.trail.emplace(); // Its cells come once the options have been checked.
    }
    if (const auto scale = arguments.text("--scale")) {
        options.scale = parse_scale(*scale);
    }
    if (const auto area =
            arguments.integers("--area", 4, "X,Y,WIDTH,HEIGHT, such as -10,-10,80,50")) {
        options.area = Rect{(*area)[0], (*area)[1], (*area)[2], (*area)[3]};
    }
    return options;
}

void run_render(const Arguments& arguments) {
    const std::filesystem::path file = *arguments.text("--output");
    RenderOptions options = render_options(arguments);
    const detail::PictureFormat format = as_usage([&] { return detail::picture_format_of(file); });
    as_usage([&] { detail::check_render_options(options, format); });
    const detail::Goal start = goal(arguments, 0);
    Pattern pattern = load_source(arguments).pattern;

    const auto sink = detail::open_picture_sink(pattern, file);
    draw_seed(options.universe, pattern);
    if (options.trail) {
        Meter meter(arguments, "generation");
        options.trail = envelope(pattern, start.generations_from(pattern.generation()),
                                 options.universe, meter.callback());
    }
    pattern = advanced(std::move(pattern), start, options.universe, arguments);
    Meter meter(arguments, "frame");
    if (std::error_code ignored; is_other(file, ignored)) {
        meter.drop_guard();
    }
    options.progress = meter.callback();
    detail::write_picture(pattern, format, *sink, options);
    throw_if_interrupted();
    sink->commit();
}

} // namespace

Command render_command() {
    static constexpr std::string_view themes[] = {"dark", "light"};
    return {
        .name = "render",
        .summary = "draw a pattern as a picture, a GIF, a video or a web page",
        .description = "Draws a pattern as a picture (.png, .svg), a looping animation (.gif) or, "
                       "with ffmpeg, a video (.mp4, .webm), in a frame that fits the whole run. "
                       "Without --frames, an oscillator or a spaceship loops seamlessly, a pattern "
                       "that freezes ends there, and anything else runs for 100 frames. A web page "
                       "(.html) holds the pattern and a player, and works offline.",
        .operand = source_operand(),
        .groups = {{"Picture",
                    {{.name = "--output",
                      .letter = 'o',
                      .value = "FILE",
                      .help = "the .png, .svg, .gif, .mp4, .webm or .html file to write",
                      .required = true},
                     generations_option("0"),
                     until_option,
                     {.name = "--scale",
                      .value = "S",
                      .help = "pixels per cell: a whole number, or 1/2, 1/4, 1/8...",
                      .fallback = "to suit a screen"},
                     {.name = "--area",
                      .value = "X,Y,W,H",
                      .help = "the cells to show",
                      .fallback = "all"},
                     {.name = "--theme",
                      .value = "NAME",
                      .help = "the colours",
                      .fallback = "dark",
                      .choices = themes},
                     {.name = "--no-grid", .help = "draw no lines between cells"},
                     {.name = "--trail", .help = "also shade the cells that have been alive"},
                     quiet_option}},
                   {"Animation",
                    {{.name = "--frames", .value = "N", .help = "how many frames"},
                     {.name = "--every",
                      .value = "K",
                      .help = "generations from one frame to the next",
                      .fallback = "1"},
                     {.name = "--fps",
                      .value = "F",
                      .help = "frames a second, up to 50, or 120 in a video",
                      .fallback = "3 to 20, by length"},
                     {.name = "--hold",
                      .value = "SECONDS",
                      .help = "show the first frame and the last for this long"}}},
                   source_options(),
                   random_options(),
                   engine_options()},
        .examples = {{"vivace render pulsar -o pulsar.gif", "one seamless loop"},
                     {"vivace render acorn -n 5206 -o ash.png", "where the acorn ends up"},
                     {"vivace render acorn --frames 200 --every 10 -o acorn.gif",
                      "and how it gets there"},
                     {"vivace render gosper-gun -o gun.html", "a player, to open or send"},
                     {"vivace render photo.jpg --width 200 --dither --hold 2 -o photo.mp4",
                      "a photograph comes to life"}},
        .run = run_render,
    };
}

} // namespace vivace::cli
