// A program that is killed cannot clean up, so a `Keeper` does: a shell that waits on a pipe whose
// other end only this program holds.
#include "platform/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/desktop.hpp"
#include "platform/posix/dialect.hpp"

namespace vivace::platform {
namespace {

[[noreturn]] void cannot_start(const std::string& what, int error) {
    throw std::system_error(error, std::generic_category(), "cannot start " + what);
}

class Pipe {
public:
    enum End : std::uint8_t { reading, writing };

    Pipe() {
        if (dialect::open_pipe(ends_) != 0) {
            cannot_start("a program", errno);
        }
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close(reading);
        close(writing);
    }

    /// Negative once closed.
    int operator[](End end) const { return ends_[end]; }
    void close(End end) {
        if (ends_[end] >= 0) {
            ::close(std::exchange(ends_[end], -1));
        }
    }

private:
    std::array<int, 2> ends_{};
};

std::vector<char*> c_strings(const std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    return pointers;
}

/// A stream of -1 is the null device, and a `group` of 0 is a new process group.
pid_t spawn(const CommandLine& command, const ProcessOptions& options,
            const std::array<int, 3>& streams, pid_t group) {
    std::vector<std::string> environment = options.environment;
    for (char** entry = dialect::environment(); *entry != nullptr; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
        if (std::ranges::none_of(options.environment,
                                 [&](const std::string& own) { return own.starts_with(name); })) {
            environment.emplace_back(*entry);
        }
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
        if (streams[stream] < 0) {
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        } else {
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
        }
    }
    if (!options.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | dialect::spawn_flags);

    pid_t child = 0;
    const int error = posix_spawnp(&child, command.at(0).c_str(), &actions, &attributes,
                                   c_strings(command).data(), c_strings(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        cannot_start(command[0], error);
    }
    return child;
}

void kill_and_reap(pid_t child) {
    kill(-child, SIGKILL); // The group that it leads, if any.
    kill(child, SIGKILL);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

/// Runs `script` if this program dies. It leads a process group, which goes when it does.
struct Keeper {
    explicit Keeper(const std::string& script, const std::string& argument = "")
        : id(spawn({"/bin/sh", "-c", "read line; " + script, "vivace-keeper", argument}, {},
                   {lifeline[Pipe::reading], -1, -1}, 0)) {}
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;
    ~Keeper() { kill_and_reap(id); }

    Pipe lifeline;
    pid_t id;
};

/// Appends what is waiting in `pipe`, and says whether there was any.
bool drain(Pipe& pipe, std::string& text) {
    std::array<char, 1 << 16> buffer; // As much as a pipe holds.
    const ssize_t size = read(pipe[Pipe::reading], buffer.data(), buffer.size());
    if (size == 0) {
        pipe.close(Pipe::reading);
    }
    text.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    return size > 0;
}

} // namespace

std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const char* const path = std::getenv("PATH");
    const bool is_bare = name.find('/') == std::string::npos;
    std::istringstream folders(!is_bare ? "." : path != nullptr ? path : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path file = std::filesystem::path(folder) / name;
        if (std::error_code ignored;
            is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) {
            return absolute(file);
        }
    }
    return std::nullopt;
}

bool start_detached(const CommandLine& command) {
    try {
        const pid_t child = spawn(command, {}, {-1, -1, -1}, 0);
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

struct Process::State {
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (child > 0) {
            kill_and_reap(child);
        }
    }

    /// The reading end of `in` stays open here too, so that writing never raises SIGPIPE.
    void adopt(pid_t started) {
        child = started;
        out.close(Pipe::writing);
        err.close(Pipe::writing);
        for (const int end : {in[Pipe::writing], out[Pipe::reading], err[Pipe::reading]}) {
            fcntl(end, F_SETFL, O_NONBLOCK);
        }
    }

    std::array<int, 3> streams() const {
        return {in[Pipe::reading], out[Pipe::writing], err[Pipe::writing]};
    }

    /// Leaves the child unreaped, so that its number cannot pass to another before it is killed.
    std::optional<Ending> look_for_ending() const {
        siginfo_t info{};
        if (waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
            return Ending{true, "an unknown status"}; // This program ignores SIGCHLD.
        }
        if (info.si_pid == 0 || info.si_code == CLD_STOPPED) { // macOS tells of that too, unasked.
            return std::nullopt;
        }
        return info.si_code == CLD_EXITED
                   ? Ending{info.si_status == 0, "exit status " + std::to_string(info.si_status)}
                   : Ending{false, strsignal(info.si_status)};
    }

    Keeper keeper{"kill -s KILL 0"};
    Pipe in, out, err;
    pid_t child = 0;
};

Process::Process(const CommandLine& command, const ProcessOptions& options)
    : state_(std::make_unique<State>()) {
    state_->adopt(spawn(command, options, state_->streams(), state_->keeper.id));
}

const bool Process::can_copy_this_program = true;

Process::Process(const std::function<void()>& work) : state_(std::make_unique<State>()) {
    const pid_t child = fork();
    if (child < 0) {
        cannot_start("a copy of this program", errno);
    }
    if (child > 0) {
        state_->adopt(child);
        return;
    }
    setpgid(0, state_->keeper.id);
    state_->keeper.lifeline.close(Pipe::writing);
    state_->in.close(Pipe::writing);
    for (int stream = 0; stream < 3; ++stream) {
        dup2(state_->streams()[stream], stream);
    }
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    try {
        work();
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

Process::~Process() = default;

void Process::exchange(std::chrono::milliseconds patience) {
    using std::chrono::steady_clock;
    constexpr std::size_t errors_kept = 1 << 16;
    State& state = *state_;
    const auto deadline = steady_clock::now() + patience;
    while (!ending_) {
        // Asked first, so that all it wrote before it ended is in the pipes by now.
        std::optional<Ending> ending = state.look_for_ending();
        if (ending) {
            kill(-state.keeper.id, SIGKILL); // What it started might write for ever.
        }
        bool has_moved = false;
        if (unsent() > 0) {
            const ssize_t size = write(state.in[Pipe::writing], input_.data() + sent_, unsent());
            has_moved = size > 0;
            sent_ += has_moved ? static_cast<std::size_t>(size) : 0;
        }
        if (unsent() == 0 && is_input_closed_) {
            state.in.close(Pipe::writing);
        }
        has_moved |= drain(state.out, output_);
        has_moved |= drain(state.err, errors_);
        if (errors_.size() > 2 * errors_kept) {
            errors_.erase(0, errors_.size() - errors_kept);
        }
        if (has_moved) {
            return;
        }
        ending_ = std::move(ending);
        if (ending_ || steady_clock::now() >= deadline) {
            return;
        }
        std::array<pollfd, 3> ends{{{unsent() > 0 ? state.in[Pipe::writing] : -1, POLLOUT, 0},
                                    {state.out[Pipe::reading], POLLIN, 0},
                                    {state.err[Pipe::reading], POLLIN, 0}}};
        // Nothing wakes this when the child ends, unless that closes a pipe.
        poll(ends.data(), ends.size(), ends[1].fd < 0 ? 1 : 10);
    }
}

ScratchFolder::ScratchFolder(const std::filesystem::path& within) {
    const char* const chosen = std::getenv("TMPDIR");
    const std::string parent = !within.empty()                     ? within.c_str()
                               : chosen != nullptr && *chosen != 0 ? chosen
                                                                   : "/tmp";
    std::string name = std::filesystem::absolute(parent) / "vivace-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(),
                                "cannot make a folder in " + parent +
                                    " (set TMPDIR to another place)");
    }
    path_ = name;
    // Twice, since a child that is being killed may still add a file.
    keeper_ = std::make_shared<Keeper>(R"(command -p rm -rf "$1" || command -p rm -rf "$1")", name);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

} // namespace vivace::platform
