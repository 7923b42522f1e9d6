/// Output to descriptors, devices and files.
///
/// A file is replaced by writing a new one in its folder and renaming that over it. The new file
/// has no name until it is whole, so a killed process leaves nothing behind. Where the
/// file system cannot do that it has a hidden name, but only from the first write to the commit.
/// Where renaming is refused, as it is for a bind-mounted file or another user's in a sticky
/// folder, the whole new file is copied into the old one.

#include <random>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/bytes/gzip.hpp"
#include "format/bytes/sink.hpp"
#include "platform/file.hpp"

namespace vivace::detail {
namespace {

namespace fs = std::filesystem;

using platform::File;

std::string why_not_written(const std::system_error& failure) {
    const std::error_code code = failure.code();
    if (code == std::errc::broken_pipe) {
        return "broken pipe; its reader closed it before the output was complete";
    }
    if (code == std::errc::no_such_file_or_directory) {
        return "its folder does not exist; create that first";
    }
    if (code == std::errc::is_a_directory) {
        return "it is a folder; name a file in it";
    }
    std::string cause = platform::reason(failure);
    if (platform::is_out_of_room(failure)) {
        cause += "; the disk is full, so make room or write elsewhere";
    } else if (code == std::errc::file_too_large) {
        cause += "; raise `ulimit -f`, or write to another file system";
    } else if (code == std::errc::permission_denied || code == std::errc::read_only_file_system) {
        cause += "; the file and its folder must both be writable";
    }
    return cause;
}

/// Does `action`, and words its failure.
template <class Action>
auto writing(std::string_view name, Action action) {
    try {
        return action();
    } catch (const std::system_error& failure) {
        throw Error(fmt::format("{}: cannot write: {}", name, why_not_written(failure)));
    }
}

/// Gathers small writes into large ones.
class BufferedSink : public Sink {
public:
    explicit BufferedSink(std::string name, File file = {})
        : name_(std::move(name)), file_(std::move(file)) {}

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
    /// Comes before a write if there is no file yet.
    virtual void open() {}

    std::string name_;
    File file_;

private:
    void write_through(std::string_view bytes) {
        writing(name_, [&] {
            if (!file_.is_open()) {
                open();
            }
            file_.write(bytes);
        });
    }

    std::string pending_;
};

/// A device or a FIFO, which must be written to and never replaced.
class DeviceSink final : public BufferedSink {
public:
    DeviceSink(fs::path device, std::string name)
        : BufferedSink(std::move(name)), device_(std::move(device)) {
        platform::check_writable(device_);
    }

    void commit() override {
        BufferedSink::commit();
        file_ = File();
    }

private:
    // Opening a FIFO waits for its reader, which must not hold up the work.
    void open() override { file_ = File(device_, File::Access::write); }

    fs::path device_;
};

class ReplacingSink final : public BufferedSink {
public:
    ReplacingSink(const fs::path& target, std::string name)
        : BufferedSink(std::move(name)), target_(platform::full_name(target)),
          existed_(exists(target_)) {
        file_ = File::create_nameless(target_.parent_path(), existed_);
        if (existed_) {
            platform::check_writable(target_);
        }
        if (!file_.is_open()) {
            open_named(unused_name()); // Only to learn now whether the folder can be written to.
            discard();
        }
    }
    ~ReplacingSink() override { discard(); }

    void commit() override {
        BufferedSink::commit();
        writing(name_, [&] {
            file_.take_permissions_of(target_);
            file_.sync();
            if (temporary_.empty()) {
                const fs::path link = unused_name();
                file_.link(link);
                temporary_ = link;
            }
        });
        const fs::path whole = std::exchange(temporary_, {});
        try {
            if (!platform::rename_over(whole, target_)) {
                copy_over_target(whole);
            }
        } catch (const std::system_error& failure) {
            throw Error(fmt::format("{}: cannot write: {}; the result is saved in {}", name_,
                                    why_not_written(failure), printable(whole.string())));
        }
        platform::sync_folder(target_.parent_path());
    }

    fs::path draft() override {
        writing(name_, [&] {
            // The name follows from the target's, so a killed job's draft goes with the next one.
            const fs::path usual =
                hidden_name(std::hash<std::string>()(target_.filename().string()));
            draft_lock_ = platform::Lock::take(usual);
            if (draft_lock_) {
                fs::remove(usual);
            }
            open_named(draft_lock_ ? usual : unused_name());
        });
        return temporary_;
    }

private:
    void open() override { open_named(unused_name()); }

    /// `whole` is removed only once the target has all of it.
    void copy_over_target(const fs::path& whole) {
        const auto size = static_cast<std::int64_t>(file_size(whole));
        const File target(target_, File::Access::overwrite);
        std::string piece;
        for (std::int64_t done = 0; done < size; done += std::ssize(piece)) {
            piece.resize(std::min<std::int64_t>(size - done, 1 << 20));
            file_.read_at(done, piece);
            target.write(piece);
        }
        target.sync();
        temporary_ = whole;
        discard();
    }

    fs::path hidden_name(std::uint64_t number) const {
        return target_.parent_path() / fmt::format(".vivace-{:016x}.tmp", number);
    }

    fs::path unused_name() const {
        std::random_device random;
        return hidden_name(std::uniform_int_distribution<std::uint64_t>()(random));
    }

    void open_named(const fs::path& name) {
        file_ = File::create(name, existed_);
        temporary_ = name;
    }

    void discard() {
        file_ = File();
        if (std::error_code ignored; !temporary_.empty()) {
            fs::remove(std::exchange(temporary_, {}), ignored);
        }
    }

    fs::path target_;
    /// The old file may be private, so the new one is until it takes over the permissions.
    bool existed_;
    fs::path temporary_; // Empty while the new file has no name.
    std::unique_ptr<platform::Lock> draft_lock_;
};

std::unique_ptr<Sink> open_uncompressed(fs::path file, const std::string& name) {
    constexpr int most_links = 40;
    for (int links = 0; links <= most_links; ++links) {
        // Followed as a link, /dev/stdout would lead to the file that the shell opened, and replace
        // what `>>` meant to keep.
        if (const auto descriptor = platform::descriptor_named(file)) {
            return open_descriptor_sink(*descriptor, name);
        }
        if (platform::is_device_name(file)) {
            return std::make_unique<DeviceSink>(file, name);
        }
        std::error_code failure;
        const fs::file_type type = fs::symlink_status(file, failure).type();
        if (type == fs::file_type::symlink) {
            file = file.parent_path() / fs::read_symlink(file, failure);
        } else if (type == fs::file_type::directory || !file.has_filename()) {
            throw std::system_error(make_error_code(std::errc::is_a_directory));
        } else if (type == fs::file_type::regular || type == fs::file_type::not_found) {
            return std::make_unique<ReplacingSink>(file, name);
        } else if (failure) {
            throw std::system_error(failure);
        } else {
            return std::make_unique<DeviceSink>(file, name);
        }
    }
    throw std::system_error(make_error_code(std::errc::too_many_symbolic_link_levels));
}

} // namespace

std::unique_ptr<Sink> open_file_sink(const fs::path& file) {
    if (file.empty()) {
        throw Error("the name of the output file is empty");
    }
    const std::string name = printable(file.string());
    auto sink = writing(name, [&] { return open_uncompressed(file, name); });
    return scan::is(file.extension().string(), ".gz") ? gzipped(std::move(sink)) : std::move(sink);
}

std::unique_ptr<Sink> open_descriptor_sink(int descriptor, const std::string& name) {
    writing(name, [&] { platform::check_open(descriptor); });
    return std::make_unique<BufferedSink>(name, File::borrow(descriptor));
}

} // namespace vivace::detail
