/// Finding a pattern by name in the user's collections.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace vivace::detail {

/// The file that `name` stands for, in or below a folder of `VIVACE_PATH`, or else in Golly's
/// collection. A name matches without its extension, and as `name_key` compares. In Golly's
/// collection only such bare names count, so that a missing `gun.rle` stays an error.
std::optional<std::filesystem::path> find_pattern_file(std::string_view name);

} // namespace vivace::detail
