#include "platform/desktop.hpp"

#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <glob.h>
#include <sys/param.h>

#include "platform/file.hpp"
#include "platform/process.hpp"

namespace vivace::platform {
namespace {

/// Golly comes as a folder such as golly-4.3-mac, which people drag to one of the Applications.
std::vector<std::string> in_golly_folders(const std::string& name) {
    glob_t found{};
    glob(("{~,}/Applications/[Gg]olly*/" + name).c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &found);
    std::vector<std::string> folders(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return folders;
}

} // namespace

const char path_separator = ':';

std::vector<std::string> golly_rule_folders() {
    std::vector<std::string> folders = in_golly_folders("Rules");
    if (const char* const home = std::getenv("HOME")) {
        folders.insert(folders.begin(),
                       std::string(home) + "/Library/Application Support/Golly/Rules");
    }
    return folders;
}

std::vector<std::string> golly_pattern_folders() {
    return in_golly_folders("Patterns");
}

std::filesystem::path scratch_folder() {
    const char* const chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
}

std::filesystem::path standard_input_file() {
    // Here /dev/stdin is no link to the file.
    std::array<char, MAXPATHLEN> name{};
    fcntl(standard_input, F_GETPATH, name.data());
    return name.data();
}

bool open_in_browser(const std::string& url) {
    const char* chosen = std::getenv("BROWSER");
    const bool has_desktop = std::getenv("SSH_CONNECTION") == nullptr;
    return (chosen != nullptr && start_detached({chosen, url})) ||
           (has_desktop && start_detached({"/usr/bin/open", url}));
}

std::filesystem::path folder_for_browser() {
    return {};
}

} // namespace vivace::platform
