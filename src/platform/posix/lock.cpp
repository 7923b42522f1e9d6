#include "platform/lock.hpp"

#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/checked.hpp"

namespace vivace::platform {
namespace {

struct LockFile final : Lock {
    explicit LockFile(std::filesystem::path path)
        : name(std::move(path)),
          descriptor(
              checked(::open(name.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666))) {}
    ~LockFile() override {
        if (is_held) {
            ::unlink(name.c_str());
        }
        ::close(descriptor);
    }

    std::filesystem::path name;
    int descriptor;
    bool is_held = false;
};

} // namespace

std::unique_ptr<Lock> Lock::take(const std::filesystem::path& file) {
    constexpr std::size_t longest_name = 240;
    std::filesystem::path name = weakly_canonical(absolute(file));
    name.replace_filename("." + name.filename().string().substr(0, longest_name) + ".lock");
    while (true) {
        auto lock = std::make_unique<LockFile>(name);
        if (::flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            return nullptr;
        }
        // Its last holder may have removed it since it was opened.
        struct stat opened{};
        struct stat named{};
        checked(::fstat(lock->descriptor, &opened));
        lock->is_held = ::stat(name.c_str(), &named) == 0 && named.st_ino == opened.st_ino;
        if (lock->is_held) {
            return lock;
        }
    }
}

} // namespace vivace::platform
