#include "platform/desktop.hpp"

#include <algorithm>

#include "platform/process.hpp"
#include "platform/windows/system.hpp"

// After windows.h, which it needs.
#include <shellapi.h>

namespace vivace::platform {
namespace {

/// Golly has no installer. Its folder, such as golly-4.3-win-64bit, is on the PATH or where people
/// unpack things, and Explorer unpacks it into another of the same name.
std::vector<std::string> golly_folders(const char* name) {
    std::vector<std::filesystem::path> homes;
    const auto look_in = [&](const std::filesystem::path& folder) {
        WIN32_FIND_DATAW entry{};
        const HANDLE search = FindFirstFileW((folder / "golly*").c_str(), &entry);
        for (bool more = search != INVALID_HANDLE_VALUE; more;
             more = FindNextFileW(search, &entry)) {
            homes.push_back(folder / entry.cFileName);
            homes.push_back(homes.back() / entry.cFileName);
        }
        FindClose(search);
    };
    if (const auto program = find_program("Golly.exe")) {
        homes.push_back(program->parent_path());
    }
    const std::string user = environment("USERPROFILE");
    for (const std::string& folder :
         {environment("ProgramFiles"), user, user + "\\Desktop", user + "\\Downloads"}) {
        if (std::filesystem::path(folder).is_absolute()) {
            look_in(folder);
        }
    }
    std::vector<std::string> folders;
    for (const std::filesystem::path& home : homes) {
        if (std::error_code ignored; is_directory(home / name, ignored)) {
            folders.push_back((home / name).string());
        }
    }
    return folders;
}

} // namespace

const char path_separator = ';';

std::string environment(const char* name) {
    return narrow(text_from([&](wchar_t* buffer, DWORD size) {
        return GetEnvironmentVariableW(wide(name).c_str(), buffer, size);
    }));
}

std::vector<std::string> golly_rule_folders() {
    static const std::vector<std::string> supplied = golly_folders("Rules");
    std::vector<std::string> folders = supplied;
    if (const std::string data = environment("APPDATA"); !data.empty()) {
        folders.insert(folders.begin(), data + R"(\Golly\Rules)");
    }
    return folders;
}

std::vector<std::string> golly_pattern_folders() {
    return golly_folders("Patterns");
}

std::filesystem::path scratch_folder() {
    const std::string chosen = environment("TMPDIR");
    return chosen.empty()
               ? text_from([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); })
               : wide(chosen);
}

bool open_in_browser(const std::string& url) {
    if (const std::string chosen = environment("BROWSER");
        !chosen.empty() && start_detached({chosen, url})) {
        return true;
    }
    const std::wstring address = wide(url);
    SHELLEXECUTEINFOW order{};
    order.cbSize = sizeof order;
    order.fMask = SEE_MASK_CLASSNAME | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
    order.lpClass = L"http"; // The program for .html files may be an editor.
    order.lpFile = address.c_str();
    order.nShow = SW_SHOWNORMAL;
    const auto execute = reinterpret_cast<decltype(&ShellExecuteExW)>(
        late_function(L"shell32.dll", "ShellExecuteExW"));
    return execute != nullptr && environment("SSH_CONNECTION").empty() && execute(&order);
}

std::filesystem::path folder_for_browser() {
    return {};
}

} // namespace vivace::platform
