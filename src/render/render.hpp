/// `vivace::render` taken step by step, for front ends that find every fault before a long run.
#pragma once

#include <array>

#include <vivace/render.hpp>

#include "format/streams.hpp"

namespace vivace::detail {

constexpr std::int64_t most_frames = 1'000'000;
constexpr double fastest_gif = 50; // Browsers slow a faster one down to 10.
constexpr double fastest_video = 120;
constexpr double slowest_film = 0.01;
constexpr double longest_hold = 600; // A GIF's frame lasts at most 655 seconds.

enum class PictureFormat : std::uint8_t { png, svg, gif, mp4, webm, html };
/// In that order. They are the extensions too.
constexpr auto picture_format_names =
    std::to_array<std::string_view>({"png", "svg", "gif", "mp4", "webm", "html"});

/// Throws `Error` unless the extension is one of those.
PictureFormat picture_format_of(const std::filesystem::path& file);

/// Throws `Error` on options that would suit no pattern.
void check_render_options(const RenderOptions& options, PictureFormat format);

/// Throws `Error` if `pattern` was read from `file`, or if the format needs a program or the
/// player, and that is missing.
std::unique_ptr<Sink> open_picture_sink(const Pattern& pattern, const std::filesystem::path& file);

/// Writes without committing. Throws `Cancelled` if `options.progress` cancels.
void write_picture(const Pattern& pattern, PictureFormat format, Sink& sink,
                   const RenderOptions& options);
/// The same, for a program that links no other encoder.
void write_gif(const Pattern& pattern, Sink& sink, const RenderOptions& options);

} // namespace vivace::detail
