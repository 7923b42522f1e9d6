#pragma once

#include <memory>
#include <string>

#include "platform/process.hpp"

namespace vivace::viewer {

/// Sends the user's browser to an address that other users must not learn. They can read any
/// command line, so the browser is given a private file that leads there. Returns the folder of
/// that file, to be kept while the browser may need it; null if no browser could be started.
std::unique_ptr<platform::ScratchFolder> open_privately(const std::string& url);

} // namespace vivace::viewer
