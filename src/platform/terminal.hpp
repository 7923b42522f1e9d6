/// The user at a terminal: its screen, its keyboard and its signals.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

namespace vivace::platform {

bool is_terminal(int descriptor);
bool is_terminal(const std::filesystem::path& device);
/// Whether the terminal was opened for this program alone and closes with it, as on Windows after a
/// double click.
bool has_own_terminal();

struct TerminalSize {
    int columns = 80;
    int rows = 24;
    bool operator==(const TerminalSize&) const = default;
};
TerminalSize terminal_size(int descriptor);

/// What the user presses after pasting a text, in words.
extern const char* const keys_to_end_input;

/// Takes the user's character set for the C library's, and says whether it is UTF-8.
bool adopt_locale();

/// Calls `handler` whenever the user or a batch system asks the program to end: on SIGINT, SIGTERM,
/// SIGHUP and SIGUSR1, unless the parent process ignores them; on Windows, on Ctrl-C, Ctrl-Break
/// and the closing of the console, which leaves five seconds. It may run at any point of any
/// thread. Also turns a closed pipe and a file size limit from signals into errors.
void on_request_to_end(void (*handler)());

/// The terminal's own keyboard, for a program that takes the whole screen: standard input may have
/// carried the pattern. While it lives, keys are not echoed, Ctrl-Z is one of them, and hanging up
/// and Ctrl-\ only set `has_gone`.
class Keyboard {
public:
    Keyboard();
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard();

    /// The bytes that are typed within `patience`, with the arrows as escape sequences. Ends early
    /// on a key or a signal.
    std::string read(std::chrono::milliseconds patience);
    /// Also if there never was one.
    bool has_gone() const;
    /// Hands the terminal to the shell until that hands it back, where the system has job control.
    void suspend_program();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace vivace::platform
