#include "platform/desktop.hpp"

#include <cstdlib>

#include "platform/process.hpp"

namespace vivace::platform {

const char path_separator = ':';

std::vector<std::string> golly_rule_folders() {
    std::vector<std::string> folders{"/usr/share/golly/Rules"};
    if (const char* const home = std::getenv("HOME")) {
        folders.insert(folders.begin(), std::string(home) + "/.golly/Rules");
    }
    return folders;
}

std::vector<std::string> golly_pattern_folders() {
    return {"/usr/local/share/golly/Patterns", "/usr/share/golly/Patterns"};
}

std::filesystem::path scratch_folder() {
    const char* const chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
}

std::filesystem::path standard_input_file() {
    return "/dev/stdin";
}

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
