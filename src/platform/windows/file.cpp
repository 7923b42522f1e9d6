// The C library only numbers the handles. Its own reading and writing would translate line ends.
#include "platform/file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <random>
#include <vector>

#include <fmt/core.h>
#include <io.h>
#include <winsock2.h>

#include "platform/desktop.hpp"
#include "platform/windows/system.hpp"

namespace vivace::platform {
namespace {

namespace fs = std::filesystem;

/// Larger transfers can fail on network drives.
DWORD at_once(std::size_t bytes) {
    return static_cast<DWORD>(std::min<std::size_t>(bytes, 1 << 24));
}

int descriptor_for(Handle handle) {
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), 0);
    if (descriptor < 0) {
        throw std::system_error(make_error_code(std::errc::too_many_files_open));
    }
    std::ignore = handle.release();
    return descriptor;
}

/// Moves the position as well.
template <class Call, class Byte>
void transfer_at(Call call, int descriptor, std::int64_t offset, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(offset);
        place.OffsetHigh = static_cast<DWORD>(offset >> 32);
        DWORD done = 0;
        checked(call(handle_of(descriptor), bytes.data(), at_once(bytes.size()), &done, &place));
        bytes = bytes.subspan(checked(done));
        offset += done;
    }
}

std::size_t read_console(HANDLE console, std::span<char> buffer) {
    std::wstring typed(buffer.size(), 0);
    DWORD done = 0;
    checked(ReadConsoleW(console, typed.data(), at_once(typed.size()), &done, nullptr));
    const bool is_end = typed.starts_with(L'\x1a') || typed.starts_with(L'\x04'); // Ctrl-Z or -D.
    const std::string text = is_end ? "" : narrow(typed.substr(0, done));
    if (text.size() > buffer.size()) {
        throw std::system_error(make_error_code(std::errc::value_too_large));
    }
    return text.copy(buffer.data(), buffer.size());
}

/// Whatever its code page, and with the escape sequences of other terminals.
void write_console(HANDLE console, DWORD mode, std::string_view text) {
    SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    const std::wstring whole = wide(text);
    DWORD done = 0;
    for (std::wstring_view rest = whole; !rest.empty(); rest.remove_prefix(done)) {
        checked(WriteConsoleW(console, rest.data(), at_once(rest.size()), &done, nullptr));
    }
}

/// Rights for this user, and for nobody else.
struct Privacy {
    Privacy() {
        HANDLE token = nullptr;
        checked(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
        const Handle closer(token);
        DWORD size = 0;
        checked(GetTokenInformation(token, TokenUser, user.data(), sizeof user, &size));
        InitializeAcl(list.data(), sizeof list, ACL_REVISION);
        AddAccessAllowedAce(list.data(), ACL_REVISION, FILE_ALL_ACCESS, user[0].User.Sid);
        InitializeSecurityDescriptor(&rights, SECURITY_DESCRIPTOR_REVISION);
        SetSecurityDescriptorDacl(&rights, TRUE, list.data(), FALSE);
        SetSecurityDescriptorControl(&rights, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    }

    // Each of these is a header, with room after it.
    std::array<TOKEN_USER, 8> user{};
    alignas(DWORD) std::array<ACL, 16> list{};
    SECURITY_DESCRIPTOR rights{};
    SECURITY_ATTRIBUTES attributes{sizeof attributes, &rights, FALSE};
};

/// Empty if it is no file on a disk.
fs::path name_of(HANDLE file) {
    const std::wstring name = text_from([&](wchar_t* buffer, DWORD size) {
        return GetFileType(file) == FILE_TYPE_DISK
                   ? GetFinalPathNameByHandleW(file, buffer, size, 0)
                   : 0;
    });
    // `std::filesystem` does not know these prefixes.
    return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7)
           : name.starts_with(LR"(\\?\)")   ? name.substr(4)
                                            : name;
}

/// Windows 10's way to rename, on NTFS alone. It also replaces a file that is open, if its reader
/// allows that, as `File` does.
bool rename_under_readers(const fs::path& from, const fs::path& to) {
    // FileRenameInfoEx and its flags, which MinGW declares only for later versions.
    constexpr auto renaming = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD replace_as_posix_does = 3;
    const std::size_t bytes = to.native().size() * sizeof(wchar_t);
    std::vector<char> room(sizeof(FILE_RENAME_INFO) + bytes);
    auto& order = *reinterpret_cast<FILE_RENAME_INFO*>(room.data());
    order.Flags = replace_as_posix_does;
    order.FileNameLength = bytes;
    std::memcpy(&room[offsetof(FILE_RENAME_INFO, FileName)], to.c_str(), bytes);
    return SetFileInformationByHandle(open_shared(from.c_str(), DELETE).get(), renaming, &order,
                                      room.size());
}

} // namespace

std::string unused_name() {
    std::random_device random;
    return fmt::format("vivace-{:08x}{:08x}", random(), random());
}

HANDLE handle_of(int descriptor) {
    // A program without a console has this in place of its standard streams.
    constexpr std::intptr_t no_stream = -2;
    const std::intptr_t handle = descriptor >= 0 ? _get_osfhandle(descriptor) : no_stream;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives it as a number.
    return handle != no_stream && handle != -1 ? reinterpret_cast<HANDLE>(handle) : nullptr;
}

File File::adopt(int descriptor) {
    return {descriptor, true};
}

File::File(const fs::path& existing, Access access) {
    Handle handle =
        open_shared(existing.c_str(), access == Access::read ? GENERIC_READ : GENERIC_WRITE,
                    access == Access::overwrite ? TRUNCATE_EXISTING : OPEN_EXISTING);
    if (const std::error_code failure = last_error(); !handle) {
        std::error_code ignored;
        throw std::system_error(
            is_directory(existing, ignored) ? make_error_code(std::errc::is_a_directory) : failure);
    }
    *this = adopt(descriptor_for(std::move(handle)));
}

File File::create(const fs::path& name, bool is_private) {
    Privacy privacy;
    return adopt(
        descriptor_for(checked(open_shared(name.c_str(), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                           0, is_private ? &privacy.attributes : nullptr))));
}

File File::create_scratch(const fs::path& folder) {
    const fs::path name = folder / ('.' + unused_name());
    Privacy privacy;
    return adopt(descriptor_for(checked(
        open_shared(name.c_str(), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                    FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_HIDDEN, &privacy.attributes))));
}

File File::create_nameless(const fs::path& /*folder*/, bool /*is_private*/) {
    return {};
}

File::~File() {
    if (is_owned_) {
        _close(descriptor_);
    }
}

std::optional<std::uint64_t> File::remaining() const {
    const HANDLE handle = handle_of(descriptor_);
    LARGE_INTEGER size{};
    LARGE_INTEGER position{};
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &size) &&
        SetFilePointerEx(handle, {}, &position, FILE_CURRENT) &&
        position.QuadPart < size.QuadPart) {
        return size.QuadPart - position.QuadPart;
    }
    return std::nullopt;
}

std::size_t File::read(std::span<char> buffer) const {
    const HANDLE handle = handle_of(descriptor_);
    DWORD done = 0;
    if (DWORD mode = 0; GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode)) {
        return read_console(handle, buffer);
    }
    do { // An empty write into a pipe is not its end.
        if (!ReadFile(handle, buffer.data(), at_once(buffer.size()), &done, nullptr)) {
            checked(GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF);
            return 0;
        }
    } while (done == 0 && !buffer.empty() &&
             PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr));
    return done;
}

void File::write(std::string_view bytes) const {
    const HANDLE handle = handle_of(descriptor_);
    if (DWORD mode = 0; GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode)) {
        return write_console(handle, mode, bytes);
    }
    for (DWORD done = 0; !bytes.empty(); bytes.remove_prefix(done)) {
        checked(WriteFile(handle, bytes.data(), at_once(bytes.size()), &done, nullptr));
    }
}

void File::read_at(std::int64_t offset, std::span<char> buffer) const {
    transfer_at(ReadFile, descriptor_, offset, buffer);
}

void File::write_at(std::int64_t offset, std::string_view bytes) const {
    transfer_at(WriteFile, descriptor_, offset, std::span(bytes));
}

void File::sync() const {
    checked(FlushFileBuffers(handle_of(descriptor_)));
}

void File::link(const fs::path& /*name*/) const {
    throw std::system_error(make_error_code(std::errc::not_supported));
}

void File::take_permissions_of(const fs::path& model) const {
    DWORD size = 0;
    GetFileSecurityW(model.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    if (std::vector<char> rights(size);
        GetFileSecurityW(model.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size)) {
        SetFileSecurityW(name_of(handle_of(descriptor_)).c_str(), DACL_SECURITY_INFORMATION,
                         rights.data());
    }
}

std::unique_ptr<Lock> Lock::take(const fs::path& file) {
    constexpr std::size_t longest_name = 240;
    fs::path name = full_name(file);
    name.replace_filename(L'.' + name.filename().native().substr(0, longest_name) + L".lock");
    // Nobody can open a file that is not shared, and the system removes it with its holder.
    const HANDLE held = CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                    FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_HIDDEN, nullptr);
    if (held == INVALID_HANDLE_VALUE) {
        checked(GetLastError() == ERROR_SHARING_VIOLATION);
        return nullptr;
    }
    return std::unique_ptr<Lock>(new Lock(name, File::adopt(descriptor_for(Handle(held)))));
}

Lock::~Lock() = default;

void prepare_listener(std::intptr_t socket) {
    const BOOL yes = TRUE;
    setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes),
               sizeof yes);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle.
    SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

void check_open(int descriptor) {
    if (handle_of(descriptor) == nullptr) {
        throw std::system_error(make_error_code(std::errc::bad_file_descriptor));
    }
}

void check_writable(const fs::path& existing) {
    // Opening a named pipe would use it up. A file that is held may be free again by the end.
    if (!is_device_name(existing)) {
        checked(open_shared(existing.c_str(), GENERIC_WRITE) ||
                GetLastError() == ERROR_SHARING_VIOLATION);
    }
}

void sync_folder(const fs::path& /*folder*/) {}

std::optional<int> descriptor_named(const fs::path& name) {
    if (name == "/dev/stdout" || name == "/dev/stderr") {
        return name == "/dev/stdout" ? standard_output : standard_error;
    }
    return std::nullopt;
}

bool is_device_name(const fs::path& name) {
    std::error_code ignored;
    return absolute(name, ignored).native().starts_with(LR"(\\.\)");
}

fs::path full_name(const fs::path& file) {
    const Handle handle = open_shared(file.c_str(), 0);
    const fs::path name = handle ? name_of(handle.get()) : "";
    return name.empty() ? absolute(file) : name;
}

fs::path standard_input_file() {
    return name_of(handle_of(standard_input));
}

bool rename_over(const fs::path& from, const fs::path& to) {
    // Virus scanners and indexers hold each new file for a moment.
    for (DWORD wait = 1; wait <= 1024; wait *= 2) {
        if (MoveFileExW(from.c_str(), to.c_str(),
                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
            return true;
        }
        checked(GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION);
        if (rename_under_readers(from, to)) {
            return true;
        }
        Sleep(wait);
    }
    // One error stands both for a file that is held and for a lack of rights.
    const HANDLE alone =
        CreateFileW(to.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    checked(alone != INVALID_HANDLE_VALUE);
    CloseHandle(alone);
    return false;
}

std::string reason(const std::system_error& failure) {
    if (failure.code().category() == std::system_category() &&
        (failure.code().value() == ERROR_SHARING_VIOLATION ||
         failure.code().value() == ERROR_LOCK_VIOLATION)) {
        return "another program has it open; close it there";
    }
    std::string words = failure.code().message();
    words.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(words.front())));
    return words.substr(0, words.find_last_not_of(". \r\n") + 1);
}

bool is_out_of_room(const std::system_error& failure) {
    return failure.code() == std::errc::no_space_on_device ||
           failure.code() == std::error_code(ERROR_DISK_QUOTA_EXCEEDED, std::system_category());
}

} // namespace vivace::platform
