#include "platform/browser.hpp"

#include <cstdlib>

#include "platform/process.hpp"

namespace vivace::platform {

bool open_in_browser(const std::string& url) {
    const char* chosen = std::getenv("BROWSER");
    const bool has_desktop =
        std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
    return (chosen != nullptr && start_detached({chosen, url})) ||
           (has_desktop && start_detached({"xdg-open", url})) || start_detached({"wslview", url});
}

std::filesystem::path folder_for_browser() {
    // Ubuntu's browsers are snaps, which see the home folder but have a /tmp of their own.
    const char* const home = std::getenv("HOME");
    std::error_code ignored;
    return home != nullptr && is_directory(std::filesystem::path(home) / "snap", ignored) ? home
                                                                                          : "";
}

} // namespace vivace::platform
