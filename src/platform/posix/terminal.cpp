#include "platform/terminal.hpp"

#include <array>
#include <atomic>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include <fcntl.h>
#include <langinfo.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

namespace vivace::platform {
namespace {

std::atomic<bool> keyboard_has_gone = false;

void lose_keyboard(int /*signal*/) {
    keyboard_has_gone = true;
}

} // namespace

const char* const keys_to_end_input = "Enter and Ctrl-D";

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

bool has_own_terminal() {
    return false;
}

TerminalSize terminal_size(int descriptor) {
    winsize size{};
    const bool says =
        ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0;
    return says ? TerminalSize{size.ws_col, size.ws_row} : TerminalSize{};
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

struct Keyboard::State {
    void take_keys() {
        keyboard_has_gone = tcgetattr(keys, &usual) != 0;
        termios modes = usual;
        modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | IEXTEN);
        modes.c_cc[VMIN] = 1;
        modes.c_cc[VSUSP] = _POSIX_VDISABLE;
        tcsetattr(keys, TCSADRAIN, &modes);
    }
    void give_keys_back() const { tcsetattr(keys, TCSADRAIN, &usual); }

    int keys = is_terminal(STDIN_FILENO) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open("/dev/tty", O_RDONLY | O_CLOEXEC);
    termios usual{};
    void (*on_hang_up)(int) = std::signal(SIGHUP, lose_keyboard);
    void (*on_quit)(int) = std::signal(SIGQUIT, lose_keyboard);
};

Keyboard::Keyboard() : state_(std::make_unique<State>()) {
    state_->take_keys();
}

Keyboard::~Keyboard() {
    state_->give_keys_back();
    close(state_->keys);
    std::signal(SIGHUP, state_->on_hang_up);
    std::signal(SIGQUIT, state_->on_quit);
}

std::string Keyboard::read(std::chrono::milliseconds patience) {
    // On macOS `poll` does not take /dev/tty.
    fd_set ready;
    FD_ZERO(&ready);
    FD_SET(state_->keys, &ready);
    timeval limit{.tv_sec = static_cast<time_t>(patience.count() / 1000),
                  .tv_usec = static_cast<suseconds_t>(patience.count() % 1000 * 1000)};
    if (select(state_->keys + 1, &ready, nullptr, nullptr, &limit) <= 0) {
        return {};
    }
    std::array<char, 256> bytes{};
    const ssize_t size = ::read(state_->keys, bytes.data(), bytes.size());
    if (size <= 0) {
        keyboard_has_gone = true;
        return {};
    }
    return {bytes.data(), static_cast<std::size_t>(size)};
}

bool Keyboard::has_gone() const {
    return keyboard_has_gone;
}

void Keyboard::suspend_program() {
    state_->give_keys_back();
    kill(0, SIGTSTP);
    state_->take_keys();
}

} // namespace vivace::platform
