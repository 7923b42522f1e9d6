#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/interrupt.hpp"
#include "platform/terminal.hpp"
#include "render/palette.hpp"

namespace vivace::cli {

/// The whole screen and the keyboard, for as long as this lives. The terminal is put back as it was
/// on destruction, and so on every signal that asks the program to end. It takes only the escape
/// sequences that every terminal of today shares, Windows' own included.
class Terminal {
public:
    enum class Style : std::uint8_t { plain, faint, bar, sparse, middling, dense };

    /// Throws `Error` unless standard output is a terminal.
    static void require();

    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    int columns() const { return size_.columns; }
    int rows() const { return size_.rows; }
    bool has_unicode() const { return has_unicode_; }
    bool has_colours() const { return has_colours_; }

    void clear_screen();
    /// Whatever falls outside the screen is dropped.
    void put(int column, int row, char32_t glyph, Style style);
    /// In the nearest of the 256 colours. `behind` is the user's own background by
    /// default.
    void put(int column, int row, char32_t glyph, detail::Colour colour,
             std::optional<detail::Colour> behind = {});
    /// The text is printable UTF-8.
    void put(int column, int row, std::string_view text, Style style);
    void show();

    /// The arrows come as h, j, k and l, as in vi, and a new size as a key that is no character.
    /// Throws `Interrupted` on a signal, and when the terminal has gone.
    std::optional<int> next_key(std::chrono::milliseconds patience);

private:
    struct Cell {
        /// The parameters of the sequence that sets its colours.
        std::string pen;
        std::string glyph = " ";
        bool operator==(const Cell&) const = default;
    };

    void put(int column, int row, Cell cell);
    /// Makes the next `show` draw every row.
    void start_afresh();

    bool has_unicode_ = platform::adopt_locale();
    bool has_colours_;
    InterruptGuard guard_;
    platform::Keyboard keyboard_;
    platform::TerminalSize size_;
    std::vector<Cell> cells_;
    std::vector<std::string> rows_shown_;
    std::string typed_;
};

} // namespace vivace::cli
