/// What the files of this folder share. Text is UTF-8 in the rest of the program, and UTF-16 here.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <windows.h>

namespace vivace::platform {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): it overlooks std::ssize.
inline std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), 0);
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), std::ssize(text), result.data(),
                                      std::ssize(result)));
    return result;
}

inline std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), 0);
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), std::ssize(text), result.data(),
                                      std::ssize(result), nullptr, nullptr));
    return result;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

/// In the terms of `std::errc` where it has them, so that messages are those of other systems.
inline std::error_code last_error() {
    const DWORD number = GetLastError();
    const std::error_code code(static_cast<int>(number), std::system_category());
    const std::error_condition common = code.default_error_condition();
    if (number == ERROR_SHARING_VIOLATION || number == ERROR_LOCK_VIOLATION ||
        common.category() != std::generic_category()) {
        return code;
    }
    return number == ERROR_NO_DATA ? make_error_code(std::errc::broken_pipe)
                                   : std::error_code(common.value(), common.category());
}

/// Passes on the result of a system call, unless that is 0 or null.
template <class Result>
Result checked(Result result) {
    if (!result) {
        throw std::system_error(last_error());
    }
    return result;
}

/// Null on failure. Others may read, write, rename and remove it meanwhile, as on other systems.
inline Handle open_shared(const wchar_t* name, DWORD access, DWORD disposition = OPEN_EXISTING,
                          DWORD flags = 0, SECURITY_ATTRIBUTES* security = nullptr) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const HANDLE handle = CreateFileW(name, access, sharing, security, disposition, flags, nullptr);
    return Handle(handle != INVALID_HANDLE_VALUE ? handle : nullptr);
}

/// For the calls that fill a buffer and give the length of their text, or else the size they need.
template <class Call>
std::wstring text_from(Call call) {
    std::wstring text(call(nullptr, 0), 0);
    text.resize(text.empty() ? 0 : call(text.data(), static_cast<DWORD>(text.size())));
    return text;
}

/// A function of a system library that takes too long to load at every start. Null if missing.
inline void* late_function(const wchar_t* library, const char* name) {
    const HMODULE module = LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

/// Such as `vivace-3f9c01d27ab4e655`.
std::string unused_name();
/// The system's handle for one of the C library's descriptors; null if that is closed.
HANDLE handle_of(int descriptor);

} // namespace vivace::platform
