/// Open files, pipes and devices, and locks. What `std::filesystem` can do is left to it.
///
/// All of this throws `std::system_error`, for the caller to say what the failure means.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace vivace::platform {

/// Descriptors are the C library's numbers, which every system has and Python's `fileno` gives.
constexpr int standard_input = 0;
constexpr int standard_output = 1;
constexpr int standard_error = 2;

/// No child process inherits one that is opened here.
class File {
public:
    enum class Access : std::uint8_t { read, write, overwrite };

    File() = default;
    File(const std::filesystem::path& existing, Access access);
    /// Someone else's, which stays open.
    static File borrow(int descriptor) { return {descriptor, false}; }
    /// Fails if the name is taken. Only this user can read a private one.
    static File create(const std::filesystem::path& name, bool is_private);
    /// One that vanishes however the process ends.
    static File create_scratch(const std::filesystem::path& folder);
    /// The same, but `link` can name it. Not open where the system cannot do that.
    static File create_nameless(const std::filesystem::path& folder, bool is_private);

    File(File&& other) noexcept { *this = std::move(other); }
    File& operator=(File&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        std::swap(is_owned_, other.is_owned_);
        return *this;
    }
    ~File();

    bool is_open() const { return descriptor_ >= 0; }
    int descriptor() const { return descriptor_; }
    /// The bytes after the position, if it is a regular file that has any.
    std::optional<std::uint64_t> remaining() const;

    /// Waits for some bytes, fills the start of `buffer` and says how much; 0 means the end.
    std::size_t read(std::span<char> buffer) const;
    void write(std::string_view bytes) const;
    /// Fills all of `buffer`.
    void read_at(std::int64_t offset, std::span<char> buffer) const;
    void write_at(std::int64_t offset, std::string_view bytes) const;
    /// Returns when the disk has it all.
    void sync() const;

    void link(const std::filesystem::path& name) const;
    /// The owner too, as far as this user and this file system allow.
    void take_permissions_of(const std::filesystem::path& model) const;

private:
    friend class Lock;

    /// Takes what a call to open a file has returned.
    static File adopt(int descriptor);
    File(int descriptor, bool is_owned) : descriptor_(descriptor), is_owned_(is_owned) {}

    int descriptor_ = -1;
    bool is_owned_ = false;
};

/// A claim on the name of a file, against other processes, on other machines too. It ends with the
/// object or the process. The file itself may be replaced meanwhile, so what is locked is a hidden
/// `.NAME.lock` beside it; one that a killed process leaves is taken over by the next.
class Lock {
public:
    /// Null if another process has it. A file system without locks grants them all. Throws
    /// `std::system_error` if the folder cannot be written to.
    static std::unique_ptr<Lock> take(const std::filesystem::path& file);

    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

private:
    Lock(std::filesystem::path name, File file) : name_(std::move(name)), file_(std::move(file)) {}

    std::filesystem::path name_;
    File file_;
};

/// Before a socket is bound. It can then take a port that was just given up, but none that is in
/// use, and no child process inherits it.
void prepare_listener(std::intptr_t socket);
void check_open(int descriptor);
void check_writable(const std::filesystem::path& existing);
/// Replaces `to` in one step. False if only its content may be changed, and not its name. Throws if
/// the disk fails or is full, or another program holds the file, as one can on Windows.
bool rename_over(const std::filesystem::path& from, const std::filesystem::path& to);
/// Makes a renaming last, where the folder allows it.
void sync_folder(const std::filesystem::path& folder);
/// The descriptor that a name such as /dev/stdout stands for.
std::optional<int> descriptor_named(const std::filesystem::path& name);
/// Such as NUL on Windows. Other systems' devices are files, which `std::filesystem` tells apart.
bool is_device_name(const std::filesystem::path& name);
/// From the root, and past any links. The file need not exist.
std::filesystem::path full_name(const std::filesystem::path& file);

/// The system's words, fit for the middle of a sentence.
std::string reason(const std::system_error& failure);
/// The disk is full, or the user's share of it.
bool is_out_of_room(const std::system_error& failure);

} // namespace vivace::platform
