#include "platform/terminal.hpp"

#include <atomic>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>
#include <string_view>

#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace vivace::platform {
namespace {

std::atomic<bool> keyboard_has_gone = false;

void lose_keyboard(int /*signal*/) {
    keyboard_has_gone = true;
}

} // namespace

bool is_terminal(int descriptor) {
    return isatty(descriptor) != 0;
}

bool is_terminal(const std::filesystem::path& device) {
    if (std::error_code ignored; !is_character_file(device, ignored)) {
        return false;
    }
    const int descriptor = open(device.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    const bool answer = is_terminal(descriptor);
    close(descriptor);
    return answer;
}

int terminal_columns(int descriptor) {
    winsize size{};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool adopt_locale() {
    const auto or_empty = [](const char* text) { return std::string_view(text ? text : ""); };
    const std::string_view adopted = or_empty(std::setlocale(LC_CTYPE, ""));
    const std::string_view forced = or_empty(std::getenv("LC_ALL"));
    // A container often sets no locale at all, though its terminal takes UTF-8.
    if ((adopted.empty() || adopted == "C") && forced != "C" && forced != "POSIX") {
        std::setlocale(LC_CTYPE, "C.UTF-8");
    }
    return std::string_view(nl_langinfo(CODESET)) == "UTF-8";
}

int glyph_width(wchar_t glyph) {
    return wcwidth(glyph);
}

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

Keyboard::Keyboard()
    : stream_(is_terminal(STDIN_FILENO) ? stdin : std::fopen("/dev/tty", "re")),
      on_hang_up_(std::signal(SIGHUP, lose_keyboard)),
      on_quit_(std::signal(SIGQUIT, lose_keyboard)) {
    // Curses is to ask the terminal for its size: an exported one would fix it for good.
    unsetenv("LINES");
    unsetenv("COLUMNS");
}

Keyboard::~Keyboard() {
    std::signal(SIGHUP, on_hang_up_);
    std::signal(SIGQUIT, on_quit_);
    if (stream_ != nullptr && stream_ != stdin) {
        std::fclose(stream_);
    }
}

void Keyboard::wait(std::chrono::milliseconds patience) const {
    pollfd request{.fd = fileno(stream_), .events = POLLIN, .revents = 0};
    poll(&request, 1, static_cast<int>(patience.count()));
    if ((request.revents & (POLLHUP | POLLERR)) != 0) {
        keyboard_has_gone = true;
    }
}

bool Keyboard::has_gone() {
    return keyboard_has_gone;
}

} // namespace vivace::platform
