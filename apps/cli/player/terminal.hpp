#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "render/palette.hpp"

namespace vivace::cli {

/// The whole screen and the keyboard, through ncurses, for as long as this lives. The terminal is
/// put back as it was on destruction, and so on every signal that asks the program to end.
class Terminal {
public:
    enum class Style : std::uint8_t { plain, faint, bar, sparse, middling, dense };

    /// Keys that are not characters.
    static constexpr int left = -1;
    static constexpr int right = -2;
    static constexpr int up = -3;
    static constexpr int down = -4;
    static constexpr int resized = -5;

    /// Throws `Error` unless standard output is a terminal.
    static void require();

    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    int columns() const;
    int rows() const;
    bool has_unicode() const { return has_unicode_; }
    bool has_colours() const;

    void clear_screen();
    /// Whatever falls outside the screen is dropped.
    void put(int column, int row, char32_t glyph, Style style);
    /// In the nearest colours that the terminal has. `behind` is the user's own background by
    /// default.
    void put(int column, int row, char32_t glyph, detail::Colour colour,
             std::optional<detail::Colour> behind = {}) const;
    /// Returns the column after the text, which is printable UTF-8.
    int put(int column, int row, std::string_view text, Style style);
    void show();

    /// Throws `Interrupted` on a signal, and when the terminal has gone.
    std::optional<int> next_key(std::chrono::milliseconds patience);

private:
    struct Session;

    bool has_unicode_;
    std::unique_ptr<Session> session_;
};

} // namespace vivace::cli
