/// What a front end must know before it takes a census for `vivace::haul`.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "format/streams.hpp"

namespace vivace::detail {

/// How many soups a haul lists for each object.
constexpr int haul_samples = 10;

/// For use before the work: throws `Error` if `file` cannot be written, or a haul cannot hold
/// `seed`.
std::unique_ptr<Sink> open_haul(const std::filesystem::path& file, std::string_view seed);

} // namespace vivace::detail
