#include <algorithm>
#include <cmath>
#include <sstream>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <vivace/envelope.hpp>

#include "commands/commands.hpp"
#include "commands/opening.hpp"
#include "core/text/printable.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "render/render.hpp"

namespace vivace::cli {
namespace {

/// `8`, `0.25` or `1/4`.
double parse_scale(const std::string& text) {
    const bool is_fraction = text.starts_with("1/");
    const std::string digits = text.substr(is_fraction ? 2 : 0);
    double number = 0;
    const char* const last = digits.data() + digits.size();
    if (fast_float::from_chars(digits.data(), last, number).ptr != last || number <= 0 ||
        !std::isfinite(number)) {
        throw UsageError(fmt::format("--scale: {} is not a scale; give the pixels per cell, such "
                                     "as 8 or 1/4",
                                     detail::quoted_excerpt(text)));
    }
    return is_fraction ? 1 / number : number;
}

Rect parse_area(const std::string& text) {
    if (std::ranges::count(text, ',') != 3 || text.ends_with(',')) {
        throw UsageError("--area: give X,Y,WIDTH,HEIGHT, such as -10,-10,80,50");
    }
    std::istringstream fields(text);
    const auto next = [&] {
        std::string field;
        std::getline(fields >> std::ws, field, ',');
        return Integer::parse(field);
    };
    try {
        return {next(), next(), next(), next()};
    } catch (const Error& error) {
        throw UsageError(fmt::format("--area: {}", error.what()));
    }
}

RenderOptions render_options(const Arguments& arguments) {
    RenderOptions options{
        .theme = arguments.text("--theme") == "light" ? Theme::light : Theme::dark,
        .grid_lines = !arguments.has("--no-grid"),
        .frames = arguments.whole("--frames", 1, detail::most_frames).value_or(0),
        .every = arguments.count("--every").value_or(1),
        .fps = arguments.real("--fps", detail::slowest_gif, detail::fastest_gif).value_or(0),
        .universe = universe_options(arguments),
    };
    if (const auto scale = arguments.text("--scale")) {
        options.scale = parse_scale(*scale);
    }
    if (const auto area = arguments.text("--area")) {
        options.area = parse_area(*area);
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

    const auto sink = detail::open_file_sink(file);
    if (arguments.has("--trail")) {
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
    return {
        .name = "render",
        .summary = "draw a pattern as a PNG or an animated GIF",
        .description = "Draws a pattern as a picture (.png) or a looping animation (.gif), in a "
                       "frame that fits the whole run. Without --frames, an oscillator or a "
                       "spaceship loops seamlessly, and anything else runs for 100 frames.",
        .operand = source_operand(),
        .groups = {{"Picture",
                    {{.name = "--output",
                      .letter = 'o',
                      .value = "FILE",
                      .help = "the .png or .gif file to write",
                      .required = true},
                     generations_option("0"),
                     until_option(),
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
                      .choices = {"dark", "light"}},
                     {.name = "--no-grid", .help = "draw no lines between cells"},
                     {.name = "--trail", .help = "also shade the cells that have been alive"},
                     quiet_option()}},
                   {"Animation",
                    {{.name = "--frames", .value = "N", .help = "how many frames"},
                     {.name = "--every",
                      .value = "K",
                      .help = "generations from one frame to the next",
                      .fallback = "1"},
                     {.name = "--fps",
                      .value = "F",
                      .help = "frames a second, up to 50",
                      .fallback = "3 to 20, by length"}}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace render pulsar -o pulsar.gif", "one seamless loop"},
                     {"vivace render acorn -n 5206 -o ash.png", "where the acorn ends up"},
                     {"vivace render acorn --frames 200 --every 10 -o acorn.gif",
                      "and how it gets there"}},
        .run = run_render,
    };
}

} // namespace vivace::cli
