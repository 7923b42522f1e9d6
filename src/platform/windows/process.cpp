// A child is put in a job, which the system kills as a whole once this program lets go of it.
#include "platform/process.hpp"

#include <algorithm>
#include <array>
#include <cwchar>
#include <sstream>

#include <fmt/core.h>

#include "platform/desktop.hpp"
#include "platform/windows/system.hpp"

namespace vivace::platform {
namespace {

struct Pipe {
    /// Large, since nothing wakes this program when a child has filled it.
    Pipe() {
        std::array<HANDLE, 2> ends{};
        checked(CreatePipe(ends.data(), &ends[1], nullptr, 1 << 20));
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    }

    Handle reading, writing;
};

/// As the child's C library will split it again: backslashes escape only before a quote.
std::string quoted_word(const std::string& word) {
    if (!word.empty() && word.find_first_of(" \t\n\"&|<>^(),;=*?") == std::string::npos) {
        return word;
    }
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char c : word) {
        text.append(c == '"' ? backslashes + 1 : 0, '\\').push_back(c);
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') + '"';
}

std::string shell() {
    const std::wstring folder = text_from(GetSystemDirectoryW);
    return quoted_word(narrow(folder) + "\\cmd.exe") + " /d /v:off /s /c ";
}

/// The program is named in full, or the system would look in the working folder first.
std::string command_text(const CommandLine& command) {
    const auto cannot_start = [&](std::errc cause) {
        return std::system_error(make_error_code(cause), "cannot start " + command[0]);
    };
    const std::optional<std::filesystem::path> program = find_program(command.at(0));
    if (!program) {
        throw cannot_start(std::errc::no_such_file_or_directory);
    }
    const bool is_batch = _wcsicmp(program->extension().c_str(), L".bat") == 0 ||
                          _wcsicmp(program->extension().c_str(), L".cmd") == 0;
    std::string text;
    for (const std::string& word : command) {
        // No quoting keeps the shell of a batch file from acting on these.
        if (is_batch && word.find_first_of("\"%\r\n") != std::string::npos) {
            throw cannot_start(std::errc::invalid_argument);
        }
        text += text.empty() ? quoted_word(program->string()) : ' ' + quoted_word(word);
    }
    return is_batch ? shell() + '"' + text + '"' : text;
}

std::wstring environment_block(const std::vector<std::string>& additions) {
    std::vector<std::wstring> entries(additions.size());
    std::ranges::transform(additions, entries.begin(), wide);
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> inherited(
        GetEnvironmentStringsW(), FreeEnvironmentStringsW);
    for (const wchar_t* entry = inherited.get(); *entry != 0; entry += std::wcslen(entry) + 1) {
        const std::size_t name_length = std::wcscspn(entry + 1, L"=") + 2;
        if (std::ranges::none_of(entries, [&](const std::wstring& own) {
                return _wcsnicmp(own.c_str(), entry, name_length) == 0;
            })) {
            entries.emplace_back(entry);
        }
    }
    std::wstring block;
    for (const std::wstring& entry : entries) {
        block.append(entry).push_back(0);
    }
    return block;
}

/// A null stream is the null device. The child inherits no other handle, and has a hidden console
/// of its own, so that Ctrl-C does not reach it.
Handle spawn(const std::string& command, const ProcessOptions& options,
             std::array<HANDLE, 3> streams, HANDLE job, DWORD console = CREATE_NO_WINDOW) {
    const Handle nowhere = open_shared(L"NUL", GENERIC_READ | GENERIC_WRITE);
    std::array<Handle, 3> copies;
    for (std::size_t i = 0; i < streams.size(); ++i) {
        const HANDLE self = GetCurrentProcess();
        checked(DuplicateHandle(self, streams[i] != nullptr ? streams[i] : nowhere.get(), self,
                                &streams[i], 0, TRUE, DUPLICATE_SAME_ACCESS));
        copies[i].reset(streams[i]);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> room(size);
    STARTUPINFOEXW start{};
    start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
    InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), sizeof streams, nullptr, nullptr);
    start.StartupInfo.cb = sizeof start;
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    start.StartupInfo.hStdInput = streams[0];
    start.StartupInfo.hStdOutput = streams[1];
    start.StartupInfo.hStdError = streams[2];

    PROCESS_INFORMATION child{};
    if (!CreateProcessW(nullptr, wide(command).data(), nullptr, nullptr, TRUE,
                        CREATE_SUSPENDED | console | CREATE_UNICODE_ENVIRONMENT |
                            EXTENDED_STARTUPINFO_PRESENT,
                        environment_block(options.environment).data(),
                        options.folder.empty() ? nullptr : options.folder.c_str(),
                        &start.StartupInfo, &child)) {
        const std::error_code failure = last_error();
        throw std::system_error(failure, "cannot start " + command);
    }
    if (job != nullptr) {
        AssignProcessToJobObject(job, child.hProcess);
    }
    ResumeThread(Handle(child.hThread).get());
    return Handle(child.hProcess);
}

/// Appends what is waiting in `pipe`, and says whether there was any.
bool drain(const Pipe& pipe, std::string& text) {
    DWORD size = 0;
    if (!PeekNamedPipe(pipe.reading.get(), nullptr, 0, nullptr, &size, nullptr) || size == 0) {
        return false;
    }
    std::string piece(size, 0);
    ReadFile(pipe.reading.get(), piece.data(), size, &size, nullptr);
    text.append(piece, 0, size);
    return true;
}

std::string describe_ending(DWORD status) {
    switch (status) {
    case STATUS_ACCESS_VIOLATION:
        return "access violation";
    case STATUS_STACK_OVERFLOW:
        return "stack overflow";
    case STATUS_INTEGER_DIVIDE_BY_ZERO:
        return "division by zero";
    default:
        return status < 0x10000 ? fmt::format("exit status {}", status)
                                : fmt::format("exit status {:#x}", status);
    }
}

/// Removes a folder if this program dies: a shell that waits on a pipe which only this one holds.
/// It tries for a while, since a child that is being killed may still be in there. It has no
/// console, which under Wine would outlive a shell that is ended early.
struct Keeper {
    explicit Keeper(const std::filesystem::path& folder)
        : process(spawn(shell() + R"("set /p line= & for /l %i in (1,1,999) do )"
                                  R"(@if exist "%VIVACE_KEPT%" rd /s /q "%VIVACE_KEPT%"")",
                        {text_from(GetSystemDirectoryW), {"VIVACE_KEPT=" + folder.string()}},
                        {lifeline.reading.get()}, nullptr, DETACHED_PROCESS)) {}
    ~Keeper() { TerminateProcess(process.get(), 0); }

    Pipe lifeline;
    Handle process;
};

} // namespace

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const bool is_bare = name.find_first_of("/\\:") == std::string::npos;
    std::istringstream folders(is_bare ? environment("PATH") : ".");
    for (std::string folder; std::getline(folders, folder, ';');) {
        std::erase(folder, '"');
        for (const char* const extension : {".exe", ".com", ".bat", ".cmd", ""}) {
            const std::filesystem::path file = std::filesystem::path(folder) / (name + extension);
            // Not `is_regular_file`, which fails on the Store's stand-ins for programs.
            if (!folder.empty() && file.has_extension() &&
                (GetFileAttributesW(file.c_str()) & FILE_ATTRIBUTE_DIRECTORY) == 0) {
                return absolute(file);
            }
        }
    }
    return std::nullopt;
}

bool start_detached(const CommandLine& command) {
    try {
        return spawn(command_text(command), {}, {}, nullptr) != nullptr;
    } catch (const std::system_error&) {
        return false;
    }
}

struct Process::State {
    Handle job{checked(CreateJobObjectW(nullptr, nullptr))};
    Pipe in, out, err;
    Handle child;
};

Process::Process(const CommandLine& command, const ProcessOptions& options)
    : state_(std::make_unique<State>()) {
    auto& [job, in, out, err, child] = *state_;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // The second is so that a crash opens no window.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    DWORD mode = PIPE_NOWAIT;
    SetNamedPipeHandleState(in.writing.get(), &mode, nullptr, nullptr);
    child = spawn(command_text(command), options,
                  {in.reading.get(), out.writing.get(), err.writing.get()}, job.get());
}

const bool Process::can_copy_this_program = false;

Process::Process(const std::function<void()>& /*work*/) {
    throw std::system_error(make_error_code(std::errc::not_supported),
                            "cannot start a copy of this program");
}

Process::~Process() {
    // Until they have gone, their folder cannot be removed.
    TerminateJobObject(state_->job.get(), 1);
    TerminateProcess(state_->child.get(), 1);
    WaitForSingleObject(state_->child.get(), 5000);
}

void Process::exchange(std::chrono::milliseconds patience) {
    using std::chrono::steady_clock;
    constexpr std::size_t errors_kept = 1 << 16;
    auto& [job, in, out, err, child] = *state_;
    const auto deadline = steady_clock::now() + patience;
    while (!ending_) {
        // Asked first, so that all it wrote before it ended is in the pipes by now.
        const bool has_ended = WaitForSingleObject(child.get(), 0) == WAIT_OBJECT_0;
        if (has_ended) {
            TerminateJobObject(job.get(), 1); // What it started might write for ever.
        }
        // In pieces, since one that does not fit whole is refused.
        DWORD size = 0;
        if (const auto piece = static_cast<DWORD>(std::min<std::size_t>(unsent(), 1 << 16))) {
            WriteFile(in.writing.get(), input_.data() + sent_, piece, &size, nullptr);
            sent_ += size;
        }
        if (unsent() == 0 && is_input_closed_) {
            in.writing.reset();
        }
        bool has_moved = size > 0;
        has_moved |= drain(out, output_);
        has_moved |= drain(err, errors_);
        if (errors_.size() > 2 * errors_kept) {
            errors_.erase(0, errors_.size() - errors_kept);
        }
        if (DWORD status = 0; has_ended && !has_moved) {
            GetExitCodeProcess(child.get(), &status);
            ending_ = {status == 0, describe_ending(status)};
        }
        if (has_moved || steady_clock::now() >= deadline) {
            return;
        }
        WaitForSingleObject(child.get(), 1);
    }
}

ScratchFolder::ScratchFolder(const std::filesystem::path& within) {
    const std::filesystem::path parent = within.empty() ? scratch_folder() : within;
    path_ = absolute(parent) / unused_name();
    if (!CreateDirectoryW(path_.c_str(), nullptr)) {
        const std::error_code failure = last_error();
        throw std::system_error(failure, "cannot make a folder in " + parent.string() +
                                             " (set TMPDIR to another place)");
    }
    keeper_ = std::make_shared<Keeper>(path_);
}

ScratchFolder::~ScratchFolder() {
    // A child's own children, or a virus scanner, may hold on for a moment.
    std::error_code failure;
    for (DWORD wait = 1; remove_all(path_, failure), failure && wait <= 512; wait *= 2) {
        Sleep(wait);
    }
}

} // namespace vivace::platform
