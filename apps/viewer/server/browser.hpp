#pragma once

#include <string>

namespace vivace::viewer {

/// Starts `$BROWSER`, else the desktop's own choice, and does not wait for it.
/// Returns false if there is none, as over SSH.
bool open_in_browser(const std::string& url);

} // namespace vivace::viewer
