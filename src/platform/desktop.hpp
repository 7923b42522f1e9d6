/// This system's customs: where things are kept, and how a browser is opened. The folders need not
/// exist.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vivace::platform {

/// An environment variable, which is empty if it is not set. `std::getenv` is not UTF-8 everywhere.
std::string environment(const char* name);

/// What stands between the folders of a variable such as PATH.
extern const char path_separator;

/// The user's own come first.
std::vector<std::string> golly_rule_folders();
std::vector<std::string> golly_pattern_folders();

/// For temporary files that are too large for the memory.
std::filesystem::path scratch_folder();

/// A name that leads to the file that the shell has redirected to standard input, if it has.
std::filesystem::path standard_input_file();

/// Starts `$BROWSER`, else the desktop's own choice, and does not wait for it.
/// Returns false if there is none, as over SSH.
bool open_in_browser(const std::string& url);

/// Where to put a temporary page for it. Empty means the usual place for temporary files.
std::filesystem::path folder_for_browser();

} // namespace vivace::platform
