#include "player/terminal.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cwchar>
#include <utility>

#include <fmt/core.h>

#define NCURSES_NOMACROS 1 // They would rewrite `move`, `erase` and `clear` everywhere.
#define NCURSES_WIDECHAR 1
#include <curses.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "frame/console.hpp"
#include "platform/file.hpp"

namespace vivace::cli {
namespace {

constexpr std::string_view other_views = "try 'vivace view' for a browser, or 'vivace render'";

/// Tones that can be read on both light and dark backgrounds, since the user's is kept.
void choose_colours() {
    const auto define = [](Terminal::Style style, short of_256, short of_8) {
        init_pair(static_cast<short>(style), COLORS >= 256 ? of_256 : of_8, -1);
    };
    start_color();
    use_default_colors();
    define(Terminal::Style::sparse, 62, COLOR_BLUE);
    define(Terminal::Style::middling, 32, COLOR_CYAN);
    define(Terminal::Style::dense, 37, COLOR_CYAN);
}

/// In the 6 x 6 x 6 cube of a terminal with 256 colours, or else among the basic eight.
int nearest_terminal_colour(detail::Colour colour) {
    if (COLORS >= 256) {
        const auto step = [](int value) { return value < 48 ? 0 : std::max((value - 35) / 40, 1); };
        return 16 + (36 * step(colour.red)) + (6 * step(colour.green)) + step(colour.blue);
    }
    const unsigned half = std::max({colour.red, colour.green, colour.blue}) / 2U;
    return (colour.red > half ? COLOR_RED : 0) | (colour.green > half ? COLOR_GREEN : 0) |
           (colour.blue > half ? COLOR_BLUE : 0);
}

void put_glyph(int column, int row, char32_t glyph, attr_t attributes, int pair) {
    const std::array<wchar_t, 2> text{static_cast<wchar_t>(glyph), 0};
    cchar_t cell{};
    setcchar(&cell, text.data(), attributes, static_cast<short>(pair), nullptr);
    mvwadd_wch(stdscr, row, column, &cell);
}

} // namespace

void Terminal::require() {
    if (!platform::is_terminal(platform::standard_output)) {
        throw Error(
            fmt::format("play needs a terminal, and standard output is not one; {}", other_views));
    }
}

Terminal::Terminal() {
    if (keyboard_.stream() == nullptr) {
        throw Error(fmt::format("play needs a terminal to read keys from; {}", other_views));
    }
    screen_ = newterm(nullptr, stdout, keyboard_.stream());
    if (screen_ != nullptr && tigetstr("cup") == nullptr) {
        endwin();
        delscreen(std::exchange(screen_, nullptr));
    }
    if (screen_ == nullptr) {
        throw Error(
            fmt::format("play cannot draw on a terminal of type {}; set TERM=xterm-256color",
                        detail::quoted_excerpt(environment("TERM"))));
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(50);
    curs_set(0);
    has_colours_ = environment("NO_COLOR").empty() && has_colors();
    if (has_colours_) {
        choose_colours();
    }
}

Terminal::~Terminal() {
    endwin();
    delscreen(screen_);
}

int Terminal::columns() const {
    return getmaxx(stdscr);
}

int Terminal::rows() const {
    return getmaxy(stdscr);
}

void Terminal::clear_screen() {
    werase(stdscr);
}

void Terminal::put(int column, int row, char32_t glyph, Style style) const {
    const attr_t attributes = style == Style::bar     ? A_REVERSE
                              : style == Style::faint ? A_DIM
                                                      : A_NORMAL;
    const bool has_colour = has_colours_ && style >= Style::sparse;
    put_glyph(column, row, glyph, attributes, has_colour ? static_cast<int>(style) : 0);
}

void Terminal::put(int column, int row, char32_t glyph, detail::Colour colour,
                   std::optional<detail::Colour> behind) const {
    const int pair = has_colours() ? alloc_pair(nearest_terminal_colour(colour),
                                                behind ? nearest_terminal_colour(*behind) : -1)
                                   : 0;
    put_glyph(column, row, glyph, A_NORMAL, std::max(pair, 0));
}

void Terminal::put(int column, int row, std::string_view text, Style style) const {
    while (!text.empty()) {
        std::mbstate_t state{};
        wchar_t glyph = L'?'; // Stays so if the locale cannot show the character.
        const std::size_t length = std::max<std::size_t>(detail::utf8_length(text), 1);
        if (has_unicode_ || length == 1) {
            std::mbrtowc(&glyph, &text.front(), length, &state);
        }
        text.remove_prefix(length);
        const int width = platform::glyph_width(glyph);
        if (column + width > columns()) {
            break;
        }
        if (width > 0) {
            put(column, row, static_cast<char32_t>(glyph), style);
            column += width;
        }
    }
}

void Terminal::show() {
    wrefresh(stdscr);
}

std::optional<int> Terminal::next_key(std::chrono::milliseconds patience) {
    int key = wgetch(stdscr);
    if (key == ERR) {
        keyboard_.wait(patience);
        key = wgetch(stdscr);
    }
    if (interrupted() || platform::Keyboard::has_gone()) {
        throw Interrupted();
    }
    switch (key) {
    case ERR:
        return std::nullopt;
    case KEY_LEFT:
        return 'h';
    case KEY_DOWN:
        return 'j';
    case KEY_UP:
        return 'k';
    case KEY_RIGHT:
        return 'l';
    default:
        return key;
    }
}

} // namespace vivace::cli
