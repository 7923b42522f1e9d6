#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "frame/interrupt.hpp"
#include "platform/terminal.hpp"
#include "render/palette.hpp"

struct screen; // Of ncurses.

namespace vivace::cli {

/// The whole screen and the keyboard, through ncurses, for as long as this lives. The terminal is
/// put back as it was on destruction, and so on every signal that asks the program to end.
class Terminal {
public:
    enum class Style : std::uint8_t { plain, faint, bar, sparse, middling, dense };

    /// Throws `Error` unless standard output is a terminal.
    static void require();

    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    int columns() const;
    int rows() const;
    bool has_unicode() const { return has_unicode_; }
    bool has_colours() const { return has_colours_; }

    void clear_screen();
    /// Whatever falls outside the screen is dropped.
    void put(int column, int row, char32_t glyph, Style style) const;
    /// In the nearest colours that the terminal has. `behind` is the user's own background by
    /// default.
    void put(int column, int row, char32_t glyph, detail::Colour colour,
             std::optional<detail::Colour> behind = {}) const;
    /// The text is printable UTF-8.
    void put(int column, int row, std::string_view text, Style style) const;
    void show();

    /// The arrows come as h, j, k and l, as in vi, and a new size as a key that is no character.
    /// Throws `Interrupted` on a signal, and when the terminal has gone.
    std::optional<int> next_key(std::chrono::milliseconds patience);

private:
    bool has_unicode_ = platform::adopt_locale();
    bool has_colours_ = false;
    InterruptGuard guard_;
    platform::Keyboard keyboard_;
    screen* screen_ = nullptr;
};

} // namespace vivace::cli
