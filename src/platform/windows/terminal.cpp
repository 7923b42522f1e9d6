#include "platform/terminal.hpp"

#include "platform/file.hpp"
#include "platform/windows/system.hpp"

namespace vivace::platform {
namespace {

void (*on_ending)() = nullptr;

BOOL WINAPI hear_console(DWORD event) {
    on_ending();
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        // The console is closing. Returning would end the program now, and not in five seconds.
        Sleep(INFINITE);
    }
    return TRUE;
}

bool is_console(HANDLE handle) {
    DWORD mode = 0;
    return GetConsoleMode(handle, &mode);
}

std::string bytes_of(const KEY_EVENT_RECORD& key) {
    if (key.wVirtualKeyCode >= VK_LEFT && key.wVirtualKeyCode <= VK_DOWN) {
        return std::string("\x1b[") + "DACB"[key.wVirtualKeyCode - VK_LEFT];
    }
    return narrow({&key.uChar.UnicodeChar, key.uChar.UnicodeChar != 0 ? 1U : 0U});
}

} // namespace

const char* const keys_to_end_input = "Enter, Ctrl-Z and Enter";

bool is_terminal(int descriptor) {
    return is_console(handle_of(descriptor));
}

bool is_terminal(const std::filesystem::path& device) {
    return _wcsicmp(device.c_str(), L"CON") == 0 || _wcsicmp(device.c_str(), L"CONOUT$") == 0 ||
           is_terminal(descriptor_named(device).value_or(-1));
}

bool has_own_terminal() {
    DWORD process = 0;
    return is_terminal(standard_output) && GetConsoleProcessList(&process, 1) == 1;
}

TerminalSize terminal_size(int descriptor) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleScreenBufferInfo(handle_of(descriptor), &screen)) {
        return {};
    }
    const SMALL_RECT& window = screen.srWindow;
    return {window.Right - window.Left + 1, window.Bottom - window.Top + 1};
}

bool adopt_locale() {
    return true;
}

void on_request_to_end(void (*handler)()) {
    on_ending = handler;
    SetConsoleCtrlHandler(hear_console, TRUE);
}

// Read as events, keys need no change of the console's mode.
struct Keyboard::State {
    Handle console = open_shared(L"CONIN$", GENERIC_READ | GENERIC_WRITE);
    bool has_gone = false;
};

Keyboard::Keyboard() : state_(std::make_unique<State>()) {}

Keyboard::~Keyboard() = default;

bool Keyboard::has_gone() const {
    return !state_->console || state_->has_gone;
}

std::string Keyboard::read(std::chrono::milliseconds patience) {
    const HANDLE console = state_->console.get();
    WaitForSingleObject(console, static_cast<DWORD>(patience.count()));
    std::string bytes;
    DWORD count = 0;
    state_->has_gone = !GetNumberOfConsoleInputEvents(console, &count);
    for (DWORD done = 0; count > 0; --count) {
        if (INPUT_RECORD input{}; ReadConsoleInputW(console, &input, 1, &done) &&
                                  input.EventType == KEY_EVENT && input.Event.KeyEvent.bKeyDown) {
            bytes += bytes_of(input.Event.KeyEvent);
        }
    }
    return bytes;
}

void Keyboard::suspend_program() {}

} // namespace vivace::platform
