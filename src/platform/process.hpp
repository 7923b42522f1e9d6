/// Other programs: finding them, starting them, talking to them, and leaving none behind.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vivace::platform {

/// A program and its arguments. No shell reads them.
using CommandLine = std::vector<std::string>;

/// The program that `name` would start: a bare name is looked for on the PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Starts a program that outlives this one, with no streams. False if it cannot be started.
bool start_detached(const CommandLine& command);

struct ProcessOptions {
    /// Its working folder. Empty means this program's.
    std::filesystem::path folder{};
    /// Each `NAME=VALUE`, on top of this program's environment.
    std::vector<std::string> environment{};
};

/// A child with a pipe on each standard stream. It, and whatever it starts, is killed when this
/// object goes, and also when this program dies, however that happens. It does not hear Ctrl-C.
///
///     Process child({"sort"});
///     child.send(lines);
///     child.close_input();
///     while (!child.ending()) { child.exchange(100ms); /* look at a deadline here */ }
class Process {
public:
    struct Ending {
        bool is_success = false;
        /// Such as `exit status 3` or `Segmentation fault`.
        std::string description;
    };

    /// Throws `std::system_error` if the program cannot be started.
    explicit Process(const CommandLine& command, const ProcessOptions& options = {});
    /// Whether this system has the next constructor.
    static const bool can_copy_this_program;
    /// Runs `work` in a copy of this program that has only the calling thread.
    explicit Process(const std::function<void()>& work);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Queues bytes for its standard input, and never waits. `exchange` delivers them.
    void send(std::string_view bytes) { input_.erase(0, std::exchange(sent_, 0)).append(bytes); }
    std::size_t unsent() const { return input_.size() - sent_; }
    /// Its input ends after what is queued.
    void close_input() { is_input_closed_ = true; }

    /// Moves bytes both ways. Returns as soon as some have moved, or it has ended, or after
    /// `patience`.
    void exchange(std::chrono::milliseconds patience);
    /// What it has written to standard output since the last call.
    std::string take_output() { return std::exchange(output_, {}); }
    /// The last 64 KiB, at least, of its standard error.
    const std::string& errors() const { return errors_; }
    /// Set once it has ended, and `exchange` has collected all that it wrote.
    const std::optional<Ending>& ending() const { return ending_; }
    /// The cause and the fix, if it has ended for want of room in its `ScratchFolder`.
    std::optional<std::string> why_no_room() const {
        const auto says = [&](const char* words) {
            return (ending_->description + errors_).find(words) != std::string::npos;
        };
        if (says("File size limit") || says("File too large")) {
            return "a file grew too large; raise `ulimit -f`";
        }
        if (says("No space left") || says("quota exceeded")) {
            return "the disk for temporary files is full; free some room, or set TMPDIR";
        }
        return std::nullopt;
    }

private:
    /// What the system has of it.
    struct State;

    std::unique_ptr<State> state_;
    std::string input_, output_, errors_;
    std::size_t sent_ = 0;
    bool is_input_closed_ = false;
    std::optional<Ending> ending_;
};

/// A private folder for a child's files. It is removed when this object goes or this program dies.
class ScratchFolder {
public:
    /// By default, where the system keeps temporary files.
    explicit ScratchFolder(const std::filesystem::path& within = {});
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    /// Whatever removes it if this program dies.
    std::shared_ptr<void> keeper_;
};

} // namespace vivace::platform
