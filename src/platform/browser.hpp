#pragma once

#include <filesystem>
#include <string>

namespace vivace::platform {

/// Starts `$BROWSER`, else the desktop's own choice, and does not wait for it.
/// Returns false if there is none, as over SSH.
bool open_in_browser(const std::string& url);

/// Where to put a temporary page for it. Empty means the usual place for temporary files.
std::filesystem::path folder_for_browser();

} // namespace vivace::platform
