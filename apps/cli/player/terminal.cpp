#include "player/terminal.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "frame/console.hpp"
#include "platform/desktop.hpp"
#include "platform/file.hpp"

namespace vivace::cli {
namespace {

constexpr std::string_view other_views = "try 'vivace view' for a browser, or 'vivace render'";

// The second screen, with no cursor. Lines do not wrap, so wide characters only push the rest off.
constexpr std::string_view enter_screen = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view leave_screen = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";

void send(std::string_view text) {
    try {
        platform::File::borrow(platform::standard_output).write(text);
        // NOLINTNEXTLINE(bugprone-empty-catch): the terminal has gone, as its keyboard will say.
    } catch (const std::system_error&) {
    }
}

/// Tones that can be read on both light and dark backgrounds, since the user's is kept.
std::string pen_of(Terminal::Style style, bool has_colours) {
    constexpr std::array pens{"", "2", "7", "38;5;62", "38;5;32", "38;5;37"};
    return has_colours || style < Terminal::Style::sparse ? pens[static_cast<int>(style)] : "";
}

/// In the 6 x 6 x 6 cube of the 256 colours.
int nearest_terminal_colour(detail::Colour colour) {
    const auto step = [](int value) { return value < 48 ? 0 : std::max((value - 35) / 40, 1); };
    return 16 + (36 * step(colour.red)) + (6 * step(colour.green)) + step(colour.blue);
}

std::string utf8_of(char32_t glyph) {
    std::string bytes;
    boost::locale::utf::utf_traits<char>::encode(glyph, std::back_inserter(bytes));
    return bytes;
}

/// The length of the key that `typed` starts with; 0 if it has not all come yet.
std::size_t key_length(std::string_view typed) {
    if (!typed.starts_with("\x1b[") && !typed.starts_with("\x1bO")) {
        return typed.empty() || typed == "\x1b" ? 0 : 1;
    }
    const std::size_t last = typed.find_first_not_of("0123456789;", 2);
    return last == std::string_view::npos ? 0 : last + 1;
}

} // namespace

void Terminal::require() {
    if (!platform::is_terminal(platform::standard_output)) {
        throw Error(
            fmt::format("play needs a terminal, and standard output is not one; {}", other_views));
    }
    if (platform::environment("TERM") == "dumb") {
        throw Error("play cannot draw on a terminal of type 'dumb'; set TERM=xterm-256color");
    }
}

Terminal::Terminal() : has_colours_(stdout_takes_colour()) {
    if (keyboard_.has_gone()) {
        throw Error(fmt::format("play needs a terminal to read keys from; {}", other_views));
    }
    send(enter_screen);
    start_afresh();
}

Terminal::~Terminal() {
    send(leave_screen);
}

void Terminal::start_afresh() {
    size_ = platform::terminal_size(platform::standard_output);
    rows_shown_.assign(rows(), "");
    clear_screen();
}

void Terminal::clear_screen() {
    cells_.assign(static_cast<std::size_t>(rows()) * columns(), {});
}

void Terminal::put(int column, int row, Cell cell) {
    if (0 <= column && column < columns() && 0 <= row && row < rows()) {
        cells_[(row * columns()) + column] = std::move(cell);
    }
}

void Terminal::put(int column, int row, char32_t glyph, Style style) {
    put(column, row, {pen_of(style, has_colours_), utf8_of(glyph)});
}

void Terminal::put(int column, int row, char32_t glyph, detail::Colour colour,
                   std::optional<detail::Colour> behind) {
    std::string pen = fmt::format("38;5;{}", nearest_terminal_colour(colour));
    if (behind) {
        pen += fmt::format(";48;5;{}", nearest_terminal_colour(*behind));
    }
    put(column, row, {has_colours_ ? pen : "", utf8_of(glyph)});
}

void Terminal::put(int column, int row, std::string_view text, Style style) {
    for (; !text.empty(); ++column) {
        const std::size_t length = std::max<std::size_t>(detail::utf8_length(text), 1);
        const std::string_view glyph = has_unicode_ || length == 1 ? text.substr(0, length) : "?";
        put(column, row, {pen_of(style, has_colours_), std::string(glyph)});
        text.remove_prefix(length);
    }
}

void Terminal::show() {
    std::string changes;
    for (int row = 0; row < rows(); ++row) {
        auto cells =
            std::span(cells_).subspan(static_cast<std::size_t>(row) * columns(), columns());
        while (!cells.empty() && cells.back() == Cell{}) {
            cells = cells.first(cells.size() - 1);
        }
        std::string line = fmt::format("\x1b[{}H", row + 1);
        std::string_view pen;
        for (const Cell& cell : cells) {
            if (cell.pen != pen) {
                pen = cell.pen;
                line += fmt::format("\x1b[0;{}m", pen);
            }
            line += cell.glyph;
        }
        line += std::ssize(cells) < columns() ? "\x1b[m\x1b[K" : "\x1b[m";
        if (line != rows_shown_[row]) {
            changes += line;
            rows_shown_[row] = std::move(line);
        }
    }
    send(changes);
}

std::optional<int> Terminal::next_key(std::chrono::milliseconds patience) {
    constexpr int redraw = -1;
    if (key_length(typed_) == 0) {
        typed_ += keyboard_.read(patience);
    }
    if (interrupted() || keyboard_.has_gone()) {
        throw Interrupted();
    }
    if (platform::terminal_size(platform::standard_output) != size_) {
        start_afresh();
        return redraw;
    }
    const std::string key = typed_.substr(0, key_length(typed_));
    typed_.erase(0, key.size());
    if (key == "\x1a") {
        send(leave_screen);
        keyboard_.suspend_program();
        send(enter_screen);
        start_afresh();
    }
    if (key.size() > 1) {
        return 'A' <= key.back() && key.back() <= 'D' ? "kjlh"[key.back() - 'A'] : redraw;
    }
    return key.empty() ? std::nullopt : std::optional<int>(key == "\r" ? '\n' : key[0]);
}

} // namespace vivace::cli
