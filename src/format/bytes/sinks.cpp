/// Output to descriptors, devices and files.
///
/// A file is replaced by writing a new one in its folder and renaming that over it. The new file
/// has no name until it is whole (O_TMPFILE), so a killed process leaves nothing behind. Where the
/// file system cannot do that it has a hidden name, but only from the first write to the commit.
/// Where renaming is refused, as it is for a bind-mounted file or another user's in a sticky
/// folder, the whole new file is copied into the old one.

#include <cstdio>
#include <random>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "format/bytes/gzip.hpp"
#include "format/bytes/posix.hpp"
#include "format/bytes/sink.hpp"

namespace vivace::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(std::string_view name, int code) {
    const auto cause = [code]() -> std::string {
        switch (code) {
        case ENOSPC:
        case EDQUOT:
            return describe_errno(code) + "; the disk is full, so make room or write elsewhere";
        case EFBIG:
            return describe_errno(code) + "; raise `ulimit -f`, or write to another file system";
        case EPIPE:
            return "broken pipe; its reader closed it before the output was complete";
        case ENOENT:
            return "its folder does not exist; create that first";
        case EISDIR:
            return "it is a folder; name a file in it";
        case EACCES:
        case EROFS:
            return describe_errno(code) + "; the file and its folder must both be writable";
        default:
            return describe_errno(code);
        }
    };
    throw Error(fmt::format("{}: cannot write: {}", name, cause()));
}

/// Gathers small writes into large ones.
class BufferedSink : public Sink {
public:
    explicit BufferedSink(std::string name) : name_(std::move(name)) {}

    void write(std::string_view bytes) final {
        constexpr std::size_t capacity = std::size_t{1} << 16U;
        if (pending_.size() + bytes.size() < capacity) {
            pending_ += bytes;
        } else {
            flush();
            write_through(bytes);
        }
    }

    void flush() final {
        write_through(pending_);
        pending_.clear();
    }

    void commit() override { flush(); }

protected:
    /// Asked for before each write, so that opening can wait until then.
    virtual int descriptor() = 0;

    /// Passes on the result of a system call, unless that failed.
    int checked(int result) const {
        if (result < 0) {
            fail_to_write(name_, errno);
        }
        return result;
    }

private:
    void write_through(std::string_view bytes) {
        const int output = descriptor();
        while (!bytes.empty()) {
            if (const ssize_t written = ::write(output, bytes.data(), bytes.size()); written >= 0) {
                bytes.remove_prefix(static_cast<std::size_t>(written));
            } else if (!wait_to_retry(output, POLLOUT)) {
                fail_to_write(name_, errno);
            }
        }
    }

    std::string name_;
    std::string pending_;
};

class DescriptorSink final : public BufferedSink {
public:
    DescriptorSink(int number, std::string name) : BufferedSink(std::move(name)), number_(number) {
        checked(::fcntl(number_, F_GETFD));
    }

private:
    int descriptor() override { return number_; }

    int number_;
};

/// A device or a FIFO, which must be written to and never replaced.
class DeviceSink final : public BufferedSink {
public:
    DeviceSink(fs::path device, std::string name)
        : BufferedSink(std::move(name)), device_(std::move(device)) {
        checked(::access(device_.c_str(), W_OK));
    }

    void commit() override {
        BufferedSink::commit();
        open_ = Descriptor();
    }

private:
    int descriptor() override {
        // Opening a FIFO waits for its reader, which must not hold up the work.
        if (!open_.is_open()) {
            open_ = Descriptor(checked(::open(device_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC)));
        }
        return open_.number();
    }

    fs::path device_;
    Descriptor open_;
};

class ReplacingSink final : public BufferedSink {
public:
    ReplacingSink(const fs::path& target, std::string name)
        : BufferedSink(std::move(name)), target_(fs::absolute(target)) {
        const bool exists = ::access(target_.c_str(), F_OK) == 0;
        if (exists) {
            checked(::access(target_.c_str(), W_OK));
        }
        // The old file may be private, so the new one is until it takes over the permissions.
        mode_ = exists ? 0600 : 0666;
        if (!open_nameless()) {
            open_named(); // Only to learn now whether the folder can be written to.
            discard();
        }
    }
    ~ReplacingSink() override { discard(); }

    void commit() override {
        BufferedSink::commit();
        inherit_permissions();
        checked(::fsync(file_.number()));
        if (temporary_.empty()) {
            const fs::path link = unused_name();
            checked(
                ::linkat(AT_FDCWD, own_link().c_str(), AT_FDCWD, link.c_str(), AT_SYMLINK_FOLLOW));
            temporary_ = link;
        }
        const fs::path whole = std::exchange(temporary_, {});
        if (::rename(whole.c_str(), target_.c_str()) < 0) {
            copy_over_target(whole);
        }
        // The file is in place by now, and some folders cannot be opened or synced.
        const Descriptor folder(::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
        ::fsync(folder.number());
    }

    fs::path draft() override {
        open_named();
        return temporary_;
    }

private:
    int descriptor() override {
        if (!file_.is_open()) {
            open_named();
        }
        return file_.number();
    }

    /// `whole` is removed only once the target has all of it.
    void copy_over_target(const fs::path& whole) {
        try {
            const Descriptor source = std::move(file_);
            file_ = Descriptor(checked(::open(target_.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC)));
            std::string buffer(std::size_t{1} << 20U, '\0');
            checked(static_cast<int>(::lseek(source.number(), 0, SEEK_SET)));
            while (const int size = checked(
                       static_cast<int>(::read(source.number(), buffer.data(), buffer.size())))) {
                write(std::string_view(buffer).substr(0, size));
            }
            flush();
            checked(::fsync(file_.number()));
        } catch (const Error& error) {
            throw Error(fmt::format("{}; the result is saved in {}", error.what(),
                                    printable(whole.native())));
        }
        ::unlink(whole.c_str());
    }

    std::string own_link() const { return fmt::format("/proc/self/fd/{}", file_.number()); }

    fs::path unused_name() const {
        std::random_device random;
        return target_.parent_path() / fmt::format(".vivace-{:08x}{:08x}.tmp", random(), random());
    }

    bool open_nameless() {
#ifdef O_TMPFILE
        const int flags = O_TMPFILE | O_RDWR | O_CLOEXEC;
        file_ = Descriptor(::open(target_.parent_path().c_str(), flags, mode_));
#endif
        return file_.is_open() && ::access(own_link().c_str(), F_OK) == 0;
    }

    void open_named() {
        const fs::path name = unused_name();
        const int flags = O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC;
        file_ = Descriptor(checked(::open(name.c_str(), flags, mode_)));
        temporary_ = name;
    }

    void discard() {
        file_ = Descriptor();
        if (!temporary_.empty()) {
            ::unlink(temporary_.c_str());
            temporary_.clear();
        }
    }

    /// As far as this user and this file system allow.
    void inherit_permissions() const {
        struct stat old{};
        if (::stat(target_.c_str(), &old) == 0) {
            [[maybe_unused]] const bool kept =
                ::fchown(file_.number(), old.st_uid, old.st_gid) == 0 ||
                ::fchown(file_.number(), static_cast<uid_t>(-1), old.st_gid) == 0;
            ::fchmod(file_.number(), old.st_mode & 0777U);
        }
    }

    fs::path target_;
    fs::path temporary_; // Empty while the new file has no name.
    mode_t mode_ = 0;
    Descriptor file_;
};

std::unique_ptr<Sink> open_uncompressed(fs::path file, const std::string& name) {
    constexpr int most_links = 40;
    for (int links = 0; links <= most_links; ++links) {
        // Followed as a link, /dev/stdout would lead to the file that the shell opened, and replace
        // what `>>` meant to keep.
        if (const auto descriptor = descriptor_named(file.native())) {
            return std::make_unique<DescriptorSink>(*descriptor, name);
        }
        std::error_code failure;
        const fs::file_type type = fs::symlink_status(file, failure).type();
        if (type == fs::file_type::symlink) {
            file = file.parent_path() / fs::read_symlink(file, failure);
        } else if (type == fs::file_type::directory || !file.has_filename()) {
            fail_to_write(name, EISDIR);
        } else if (type == fs::file_type::regular || type == fs::file_type::not_found) {
            return std::make_unique<ReplacingSink>(file, name);
        } else if (failure) {
            fail_to_write(name, failure.value());
        } else {
            return std::make_unique<DeviceSink>(file, name);
        }
    }
    fail_to_write(name, ELOOP);
}

} // namespace

std::optional<int> descriptor_named(std::string_view path) {
    if (path == "/dev/stdout" || path == "/dev/stderr") {
        return path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
    }
    if (scan::take_prefix(path, "/dev/fd/") || scan::take_prefix(path, "/proc/self/fd/")) {
        if (scan::all_digits(path) && path.size() < 10) {
            return static_cast<int>(*scan::to_int64(path));
        }
    }
    return std::nullopt;
}

std::unique_ptr<Sink> open_file_sink(const fs::path& file) {
    if (file.empty()) {
        throw Error("the name of the output file is empty");
    }
    auto sink = open_uncompressed(file, printable(file.native()));
    return scan::is(file.extension().native(), ".gz") ? gzipped(std::move(sink)) : std::move(sink);
}

std::unique_ptr<Sink> open_descriptor_sink(int descriptor, std::string name) {
    return std::make_unique<DescriptorSink>(descriptor, std::move(name));
}

} // namespace vivace::detail
