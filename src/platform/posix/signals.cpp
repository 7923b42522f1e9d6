#include "platform/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace vivace::platform {

void on_request_to_end(void (*handler)()) {
    static void (*chosen)() = nullptr;
    chosen = handler;
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { chosen(); };
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
        if (struct sigaction old{};
            sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN) {
            sigaction(number, &action, nullptr);
        }
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace vivace::platform
