/// The user at a terminal: its screen, its keyboard and its signals.
#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>

namespace vivace::platform {

bool is_terminal(int descriptor);
bool is_terminal(const std::filesystem::path& device);
/// 80 if it does not say.
int terminal_columns(int descriptor);

/// Takes the user's character set for the C library's, and says whether it is UTF-8.
bool adopt_locale();
/// In columns; below 1 for what does not print.
int glyph_width(wchar_t glyph);

/// Calls `handler` whenever the user or a batch system asks the program to end: on SIGINT, SIGTERM,
/// SIGHUP and SIGUSR1, unless the parent process ignores them. It may run at any point of any
/// thread. Also turns a closed pipe and a file size limit from signals into errors.
void on_request_to_end(void (*handler)());

/// The terminal's own keyboard, for a program that takes the whole screen: standard input may have
/// carried the pattern. While it lives, hanging up and Ctrl-\ only set `has_gone`.
class Keyboard {
public:
    Keyboard();
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard();

    /// Null if there is no terminal.
    std::FILE* stream() const { return stream_; }
    /// Ends early on a key or a signal.
    void wait(std::chrono::milliseconds patience) const;
    static bool has_gone();

private:
    std::FILE* stream_;
    void (*on_hang_up_)(int);
    void (*on_quit_)(int);
};

} // namespace vivace::platform
