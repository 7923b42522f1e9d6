#include "platform/folders.hpp"

#include <cstdlib>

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

} // namespace vivace::platform
