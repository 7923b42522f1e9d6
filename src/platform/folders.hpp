/// Where things are kept on this system. The folders need not exist.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vivace::platform {

/// What stands between the folders of a variable such as PATH.
extern const char path_separator;

/// The user's own come first.
std::vector<std::string> golly_rule_folders();
std::vector<std::string> golly_pattern_folders();

/// For temporary files that are too large for the memory.
std::filesystem::path scratch_folder();

} // namespace vivace::platform
