#include "viewer/server/browser.hpp"

#include <array>
#include <cstdlib>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vivace::viewer {
namespace {

bool start_program(std::string program, std::string argument) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    }
    // In a process group of its own, the browser does not hear the Ctrl-C that stops the viewer.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, program.c_str(), &streams, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    if (error == 0) {
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    }
    return error == 0;
}

} // namespace

bool open_in_browser(const std::string& url) {
    const char* chosen = std::getenv("BROWSER");
    if (chosen != nullptr && start_program(chosen, url)) {
        return true;
    }
    const bool has_desktop =
        std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
    return (has_desktop && start_program("xdg-open", url)) || start_program("wslview", url);
}

} // namespace vivace::viewer
