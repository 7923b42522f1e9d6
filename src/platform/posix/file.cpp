#include "platform/file.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/dialect.hpp"

namespace vivace::platform {
namespace {

namespace fs = std::filesystem;

/// Passes on the result of a system call, unless that failed.
template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

/// macOS refuses to move 2 GiB in one call.
std::size_t for_one_call(std::size_t bytes) {
    return std::min(bytes, std::size_t{1} << 30U);
}

/// Repeats `call` after a signal, and after `event` if the descriptor came in non-blocking mode.
template <class Call>
std::size_t patiently(int descriptor, short event, Call call) {
    while (true) {
        const ssize_t done = call();
        if (done >= 0 || (errno != EAGAIN && errno != EINTR)) {
            return static_cast<std::size_t>(checked(done));
        }
        pollfd request{.fd = descriptor, .events = event, .revents = 0};
        ::poll(&request, 1, -1);
    }
}

template <class Call, class Byte>
void transfer_at(Call call, int descriptor, std::int64_t offset, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t done =
            checked(call(descriptor, bytes.data(), for_one_call(bytes.size()), offset));
        if (done == 0) {
            throw std::system_error(ENODATA, std::generic_category());
        }
        bytes = bytes.subspan(done);
        offset += done;
    }
}

mode_t mode_of_new_file(bool is_private) {
    return is_private ? 0600 : 0666;
}

std::string own_link(int descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

} // namespace

File File::adopt(int descriptor) {
    return {checked(descriptor), true};
}

File::File(const fs::path& existing, Access access) {
    const int flags = access == Access::read ? O_RDONLY : O_WRONLY;
    const int emptying = access == Access::overwrite ? O_TRUNC : 0;
    *this = adopt(::open(existing.c_str(), flags | emptying | O_NOCTTY | O_CLOEXEC));
}

File File::create(const fs::path& name, bool is_private) {
    return adopt(
        ::open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode_of_new_file(is_private)));
}

File File::create_scratch(const fs::path& folder) {
    std::string name = folder / ".vivace-XXXXXX";
    File file = adopt(::mkostemp(name.data(), O_CLOEXEC));
    ::unlink(name.c_str());
    return file;
}

File File::create_nameless([[maybe_unused]] const fs::path& folder,
                           [[maybe_unused]] bool is_private) {
#ifdef O_TMPFILE
    const int flags = O_TMPFILE | O_RDWR | O_CLOEXEC;
    if (const int opened = ::open(folder.c_str(), flags, mode_of_new_file(is_private));
        opened >= 0) {
        File file = adopt(opened);
        if (::access(own_link(opened).c_str(), F_OK) == 0) {
            return file;
        }
    }
#endif
    return {};
}

File::~File() {
    if (is_owned_) {
        ::close(descriptor_);
    }
}

std::optional<std::uint64_t> File::remaining() const {
    if (struct stat status{}; ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
        const off_t position = ::lseek(descriptor_, 0, SEEK_CUR);
        if (0 <= position && position < status.st_size) {
            return status.st_size - position;
        }
    }
    return std::nullopt;
}

std::size_t File::read(std::span<char> buffer) const {
    return patiently(descriptor_, POLLIN, [&] {
        return ::read(descriptor_, buffer.data(), for_one_call(buffer.size()));
    });
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        bytes.remove_prefix(patiently(descriptor_, POLLOUT, [&] {
            return ::write(descriptor_, bytes.data(), for_one_call(bytes.size()));
        }));
    }
}

void File::read_at(std::int64_t offset, std::span<char> buffer) const {
    transfer_at(::pread, descriptor_, offset, buffer);
}

void File::write_at(std::int64_t offset, std::string_view bytes) const {
    transfer_at(::pwrite, descriptor_, offset, std::span(bytes));
}

void File::sync() const {
    checked(dialect::sync_to_disk(descriptor_));
}

void File::link(const fs::path& name) const {
    checked(::linkat(AT_FDCWD, own_link(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                     AT_SYMLINK_FOLLOW));
}

void File::take_permissions_of(const fs::path& model) const {
    if (struct stat old{}; ::stat(model.c_str(), &old) == 0) {
        [[maybe_unused]] const bool kept =
            ::fchown(descriptor_, old.st_uid, old.st_gid) == 0 ||
            ::fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid) == 0;
        ::fchmod(descriptor_, old.st_mode & 0777U);
    }
}

std::unique_ptr<Lock> Lock::take(const fs::path& file) {
    constexpr std::size_t longest_name = 240;
    fs::path name = full_name(file);
    name.replace_filename("." + name.filename().string().substr(0, longest_name) + ".lock");
    while (true) {
        File held =
            File::adopt(::open(name.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666));
        if (::flock(held.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            return nullptr;
        }
        // Its last holder may have removed it since it was opened.
        struct stat opened{};
        checked(::fstat(held.descriptor(), &opened));
        if (struct stat named{};
            ::stat(name.c_str(), &named) == 0 && named.st_ino == opened.st_ino) {
            return std::unique_ptr<Lock>(new Lock(name, std::move(held)));
        }
    }
}

Lock::~Lock() {
    ::unlink(name_.c_str());
}

void prepare_listener(std::intptr_t socket) {
    const int yes = 1;
    checked(::setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes));
    checked(::fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC));
}

void check_open(int descriptor) {
    checked(::fcntl(descriptor, F_GETFD));
}

void check_writable(const fs::path& existing) {
    checked(::access(existing.c_str(), W_OK));
}

bool rename_over(const fs::path& from, const fs::path& to) {
    const int result = ::rename(from.c_str(), to.c_str());
    // After these, writing in place would empty the old file and then fail too.
    if (result != 0 && (errno == ENOSPC || errno == EDQUOT || errno == EIO)) {
        checked(result);
    }
    return result == 0;
}

void sync_folder(const fs::path& folder) {
    if (const int opened = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC); opened >= 0) {
        ::fsync(opened);
        ::close(opened);
    }
}

std::optional<int> descriptor_named(const fs::path& name) {
    if (name == "/dev/stdout" || name == "/dev/stderr") {
        return name == "/dev/stdout" ? standard_output : standard_error;
    }
    if (name.parent_path() == "/dev/fd" || name.parent_path() == "/proc/self/fd") {
        const std::string digits = name.filename();
        int number = -1;
        const char* const end = digits.data() + digits.size();
        if (std::from_chars(digits.data(), end, number).ptr == end && number >= 0) {
            return number;
        }
    }
    return std::nullopt;
}

bool is_device_name(const fs::path& /*name*/) {
    return false;
}

fs::path full_name(const fs::path& file) {
    std::error_code failure;
    const fs::path name = weakly_canonical(absolute(file), failure);
    return failure ? absolute(file) : name;
}

std::string reason(const std::system_error& failure) {
    std::string words = failure.code().message();
    words.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(words.front())));
    return words;
}

bool is_out_of_room(const std::system_error& failure) {
    return failure.code().value() == ENOSPC || failure.code().value() == EDQUOT;
}

} // namespace vivace::platform
