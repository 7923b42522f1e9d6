#include "frame/console.hpp"

#include <utility>

#include "core/text/commas.hpp"
#include "format/streams.hpp"
#include "platform/desktop.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace vivace::cli {
namespace {

struct Console {
    std::string pending;
    bool stdout_is_terminal = platform::is_terminal(platform::standard_output);
    bool status_shown = false;
    bool silent = false;
};

Console& console() {
    static Console state;
    return state;
}

void write_to_stderr(std::string_view text) {
    try {
        platform::File::borrow(platform::standard_error).write(console().silent ? "" : text);
        // NOLINTNEXTLINE(bugprone-empty-catch): there is nowhere to say so.
    } catch (const std::system_error&) {
    }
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
        const auto sink = detail::open_descriptor_sink(platform::standard_output, "stdout");
        sink->write(text);
        sink->commit();
    } catch (const Error& error) {
        throw StdoutError(error.what());
    }
}

bool stdout_takes_colour() {
    return console().stdout_is_terminal && platform::environment("NO_COLOR").empty() &&
           platform::environment("TERM") != "dumb";
}

detail::Spellings& spellings() {
    static detail::Spellings of_command;
    return of_command;
}

void tell(std::string_view message) {
    tell_page(printable(detail::worded(message, spellings())) + '\n');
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
        const int columns = platform::terminal_size(platform::standard_error).columns;
        write_to_stderr('\r' + std::string(line.substr(0, columns - 1)) + "\x1b[K");
    }
    console().status_shown = !line.empty();
}

std::string counted(const Integer& count, std::string_view thing) {
    return (detail::with_commas(count) + ' ').append(thing).append(count == 1 ? "" : "s");
}

void set_silent(bool silent) {
    console().silent = silent;
}

} // namespace vivace::cli
