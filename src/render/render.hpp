/// `vivace::render` taken step by step, for front ends that find every fault before a long run.
#pragma once

#include <vivace/render.hpp>

#include "format/streams.hpp"

namespace vivace::detail {

constexpr std::int64_t most_frames = 1'000'000;
constexpr double fastest_gif = 50; // Browsers slow a faster one down to 10.
constexpr double slowest_gif = 0.01;

enum class PictureFormat : std::uint8_t { png, gif };

/// Throws `Error` unless the name ends in `.png` or `.gif`.
PictureFormat picture_format_of(const std::filesystem::path& file);

/// Throws `Error` on options that would suit no pattern.
void check_render_options(const RenderOptions& options, PictureFormat format);

/// Writes without committing. Throws `Cancelled` if `options.progress` cancels.
void write_picture(const Pattern& pattern, PictureFormat format, Sink& sink,
                   const RenderOptions& options);

} // namespace vivace::detail
