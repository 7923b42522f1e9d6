#include "frame/console.hpp"

#include <cerrno>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

#include "core/text/phrases.hpp"
#include "format/streams.hpp"

namespace vivace::cli {
namespace {

struct Console {
    std::string pending;
    bool stdout_is_terminal = isatty(STDOUT_FILENO) != 0;
    bool status_shown = false;
    bool silent = false;
};

Console& console() {
    static Console state;
    return state;
}

/// If standard error fails, there is nowhere to say so.
void write_to_stderr(std::string_view text) {
    while (!text.empty() && !console().silent) {
        const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
        if (written < 0 && errno != EINTR) {
            return;
        }
        text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
}

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

void print(std::string_view text) {
    constexpr std::size_t buffer_size = std::size_t{1} << 16U;
    console().pending += text;
    if (console().stdout_is_terminal || console().pending.size() >= buffer_size) {
        flush();
    }
}

void print_line(std::string_view text) {
    console().pending += text;
    print("\n");
}

void flush() {
    const std::string text = std::exchange(console().pending, {});
    if (text.empty() || console().silent) {
        return;
    }
    if (console().stdout_is_terminal) {
        show_status("");
    }
    try {
        const auto sink = detail::open_descriptor_sink(STDOUT_FILENO, "stdout");
        sink->write(text);
        sink->commit();
    } catch (const Error& error) {
        throw StdoutError(error.what());
    }
}

void tell(std::string_view message) {
    tell_page(printable(detail::with_flags(message)) + '\n');
}

void note(std::string_view message) {
    tell("note: " + std::string(message));
}

void tell_page(std::string_view lines) {
    show_status("");
    write_to_stderr(lines);
}

void show_status(std::string_view line) {
    if (console().status_shown || !line.empty()) {
        // A line that wrapped could not be replaced.
        write_to_stderr('\r' + std::string(line.substr(0, terminal_columns() - 1)) + "\x1b[K");
    }
    console().status_shown = !line.empty();
}

void set_silent(bool silent) {
    console().silent = silent;
}

} // namespace vivace::cli
