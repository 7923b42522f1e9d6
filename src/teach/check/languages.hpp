/// From a solution's text, as it is pasted, to a running harness.
#pragma once

#include <filesystem>
#include <string>

#include <vivace/check.hpp>

namespace vivace::teach {

/// `file` is what messages call the text, and where its own modules and headers are. The language
/// is told by its extension, or else by the text.
CheckReport check_source(std::string bytes, const std::filesystem::path& file,
                         const CheckOptions& options);

/// A solution is refused if it is longer.
constexpr std::size_t longest_source = 1 << 20;

} // namespace vivace::teach
