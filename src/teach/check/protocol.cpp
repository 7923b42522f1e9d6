#include "teach/check/protocol.hpp"

#include <algorithm>
#include <chrono>
#include <regex>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/work.hpp"

namespace vivace::teach {
namespace {

using nlohmann::json;
using platform::Process;

/// A board that has grown past this is described, and not drawn.
constexpr std::size_t most_cells_answered = 10'000;
constexpr std::size_t longest_line_heard = 1 << 20;

/// An interpreter that starts, or a solution that imports a library, may take this long.
double seconds_to_start(double seconds_each) {
    return std::max(5 * seconds_each, 5.0);
}

std::string cut_short(std::string_view text) {
    constexpr std::size_t most = 200;
    return std::string(text.substr(0, most)) + (text.size() > most ? "..." : "");
}

/// A process's output, line by line.
class Listener {
public:
    explicit Listener(Process& process) : process_(process) {}

    /// From now.
    void allow(double seconds) {
        allowed_ = seconds;
        is_late_ = false;
        since_ = std::chrono::steady_clock::now();
    }

    double seconds_waited() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - since_).count();
    }

    /// Nothing once the process has ended or the time allowed is over. It lasts until the next
    /// call.
    std::optional<std::string_view> line() {
        while (true) {
            if (const std::size_t end = text_.find('\n', next_); end != std::string::npos) {
                const std::size_t start = std::exchange(next_, end + 1);
                return std::string_view(text_).substr(start, end - start);
            }
            text_.erase(0, text_.size() - next_ > longest_line_heard ? text_.size() : next_);
            next_ = 0;
            if (process_.ending() && !text_.empty()) {
                text_ += '\n';
            } else if (process_.ending() || is_late_) {
                return std::nullopt;
            } else {
                detail::check_limits();
                // One more look after the deadline, in case it was this program that was held up.
                is_late_ = seconds_waited() > allowed_;
                process_.exchange(std::chrono::milliseconds(20));
                text_ += process_.take_output();
            }
        }
    }

private:
    Process& process_;
    std::string text_;
    std::size_t next_ = 0;
    std::chrono::steady_clock::time_point since_;
    double allowed_ = 0;
    bool is_late_ = false;
};

std::string json_text(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::optional<Board> board_in(const json& value) {
    if (!value.is_array()) {
        return std::nullopt;
    }
    Board board;
    std::size_t cells = 0;
    for (const json& row : value) {
        if (!row.is_array()) {
            return std::nullopt;
        }
        cells += row.size() + 1;
        board.emplace_back().reserve(row.size());
        for (const json& cell : row.get_ref<const json::array_t&>()) {
            const double number = cell.is_number() ? cell.get<double>() : 0.5;
            if (std::abs(number) > INT32_MAX || number != static_cast<int>(number)) {
                return std::nullopt;
            }
            board.back().push_back(static_cast<int>(number));
        }
    }
    return cells <= most_cells_answered ? std::optional(std::move(board)) : std::nullopt;
}

Answer no_board(std::string_view text) {
    return {.message =
                "The board must keep its size and hold only the numbers 0 and 1, but it became\n" +
                cut_short(text)};
}

/// What a sanitizer's pages come to, or else the end of what the process had to say.
Answer crash_of(const Process& process) {
    static const std::array<std::pair<std::regex, const char*>, 7> causes{{
        {std::regex("Assertion '(__n <|!.{0,12}empty)|index out of bounds"),
         "an index is out of bounds"},
        {std::regex(R"(AddressSanitizer: ([a-z-]{1,30}buffer-[a-z]{1,9}))"),
         "it reads or writes out of bounds ($1)"},
        {std::regex("runtime error: (.{1,200})"), "$1"},
        {std::regex(R"(instance of '(.{1,80})'\s{1,9}what\(\): {1,9}(.{1,200}))"), "$1: $2"},
        {std::regex("Assertion `.{1,200}"), "$&"},
        {std::regex("AddressSanitizer: FPE"), "it divides by zero"},
        {std::regex("AddressSanitizer: ([A-Za-z -]{1,40}?)( on |:| exhausted)"), "$1"},
    }};
    const std::string& errors = process.errors();
    std::smatch match;
    for (const auto& [pattern, words] : causes) {
        if (std::regex_search(errors, match, pattern)) {
            std::string message = match.format(words);
            if (std::regex_search(errors, match, std::regex(R"(solution\.cpp:\d{1,9})"))) {
                message += '\n' + match.str();
            }
            return {.failure = Verdict::crashed, .message = message};
        }
    }
    constexpr std::size_t most_lines = 8;
    std::vector<std::string> lines;
    std::istringstream stream(errors);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(cut_short(line) + '\n');
    }
    std::string message;
    for (const std::string& line : std::span(lines).last(std::min(lines.size(), most_lines))) {
        message += line;
    }
    return {.failure = Verdict::crashed,
            .message = message + "it ended with no answer: " + process.ending()->description};
}

/// A command may hold its answers back until its input ends, and lose them if it crashes. So it
/// gets a batch of boards at a time, and a batch that fails is halved until one board is to blame.
class CommandRunner {
public:
    explicit CommandRunner(platform::CommandLine command) : command_(std::move(command)) {}

    void operator()(std::span<const Board> boards, double seconds,
                    const std::function<bool(Answer)>& take) {
        std::size_t size = 1;
        std::size_t largest = 2048;
        std::size_t suspects = 0; // Boards left of the batch that last failed.
        Answer failure;
        while (!boards.empty()) {
            size = std::min(size, boards.size());
            Batch batch = run(boards.first(size), seconds);
            const std::size_t answered = batch.answers.size();
            for (Answer& answer : batch.answers) {
                if (!take(std::move(answer))) {
                    return;
                }
            }
            boards = boards.subspan(answered);
            if (batch.failure && size == 1) {
                take(std::move(*batch.failure));
                return;
            }
            if (batch.failure) {
                failure = std::move(*batch.failure);
                suspects = std::exchange(size, 1) - answered;
            } else if (suspects == 0) {
                size = std::min(16 * size, largest);
            } else if (suspects -= answered; suspects > 0) {
                size = (suspects + 1) / 2;
            } else if (failure.failure == Verdict::timed_out) {
                largest = std::max<std::size_t>(largest / 8, 1); // It is only slow.
            } else if (!boards.empty()) {
                failure.message += "\nIt must answer each line of its input, up to the last.";
                take(std::move(failure));
                return;
            }
        }
    }

private:
    struct Batch {
        std::vector<Answer> answers;
        std::optional<Answer> failure;
    };

    Batch run(std::span<const Board> boards, double seconds) {
        Process process(command_, {.environment = {"PYTHONUNBUFFERED=1"}});
        process.send(to_json_lines(boards));
        process.close_input();

        Batch batch;
        std::string stray;
        Listener listener(process);
        listener.allow(seconds + (start_ ? 3 * *start_ : seconds_to_start(seconds)));
        while (const auto line = listener.line()) {
            const json value = json::parse(*line, nullptr, false);
            if (!value.is_array() || value.empty() || !value[0].is_array()) {
                stray = line->empty() ? stray : cut_short(*line);
                continue;
            }
            start_ = start_.value_or(listener.seconds_waited());
            std::optional<Board> board = board_in(value);
            batch.answers.push_back(board ? Answer{.board = std::move(board)} : no_board(*line));
            if (batch.answers.size() > boards.size()) {
                return {{},
                        Answer{.message = "It wrote more than one board. Only the answer may "
                                          "go to stdout; print other boards to stderr."}};
            }
            // It need not end once it has answered them all.
            listener.allow(batch.answers.size() < boards.size() ? seconds : std::min(seconds, 0.2));
        }
        if (batch.answers.size() == boards.size()) {
            return batch;
        }
        if (process.ending() && process.ending()->is_success && !stray.empty()) {
            return {{},
                    Answer{.message = "It must answer with a board on one line, such as "
                                      "[[0,1],[1,1]], but its last line was\n" +
                                      stray}};
        }
        if (process.ending() && process.ending()->is_success) {
            batch.answers.clear(); // The one that it left out may be any of them.
        }
        batch.failure = process.ending() ? crash_of(process) : timed_out_after(seconds);
        return batch;
    }

    platform::CommandLine command_;
    /// The seconds to its first answer ever.
    std::optional<double> start_;
};

} // namespace

std::optional<Answer> read_harness_report(std::string_view text) {
    const json report = json::parse(text, nullptr, false);
    const auto words = [&](const char* key) {
        return report[key].is_string() ? report[key].get<std::string>() : json_text(report[key]);
    };
    if (report.contains("ready")) {
        return std::nullopt;
    }
    if (report.contains("unfit")) {
        return Answer{.failure = Verdict::does_not_compile,
                      .message = report["unfit"].is_null() ? no_solution_found : words("unfit")};
    }
    if (report.contains("error")) {
        return Answer{.failure = Verdict::crashed, .message = words("error")};
    }
    if (!report.contains("board")) {
        return no_board(text);
    }
    std::optional<Board> board = board_in(report["board"]);
    Answer answer = board ? Answer{.board = std::move(board)} : no_board(words("board"));
    if (report.contains("returned")) {
        answer.returned = board_in(report["returned"]);
    }
    return answer;
}

std::string write_harness_report(const std::optional<Answer>& answer) {
    if (!answer) {
        return R"({"ready":true})";
    }
    if (answer->failure) {
        return json_text({{"error", answer->message}});
    }
    return fmt::format(R"({{"board":{},"returned":{}}})", to_json(*answer->board),
                       answer->returned ? to_json(*answer->returned) : "null");
}

std::string to_json_lines(std::span<const Board> boards) {
    std::string lines;
    for (const Board& board : boards) {
        lines += to_json(board) + '\n';
    }
    return lines;
}

Answer timed_out_after(double seconds) {
    return {.failure = Verdict::timed_out,
            .message = fmt::format("no answer within {:g} s", seconds)};
}

void listen_to_harness(Process& harness, std::size_t count, double seconds_each,
                       const std::function<bool(Answer)>& take) {
    harness.close_input();
    Listener listener(harness);
    double seconds = seconds_to_start(seconds_each);
    for (bool is_ready = false; count > 0; seconds = seconds_each) {
        listener.allow(seconds);
        std::optional<std::string_view> line = listener.line();
        while (line && !line->starts_with(harness_mark)) {
            line = listener.line();
        }
        std::optional<Answer> answer = line ? read_harness_report(line->substr(harness_mark.size()))
                                       : harness.ending() ? crash_of(harness)
                                                          : timed_out_after(seconds);
        if (!answer) {
            is_ready = true;
            continue;
        }
        answer->is_on_loading = !is_ready;
        --count;
        if (!take(std::move(*answer)) || !line || !is_ready) {
            return;
        }
    }
}

Solver command_solver(const platform::CommandLine& command) {
    return {CommandRunner(command)};
}

std::optional<std::string> complaint_of(const platform::CommandLine& command,
                                        const platform::ProcessOptions& options) {
    constexpr int most_seconds = 120;
    Process process(command, options);
    process.close_input();
    Listener listener(process);
    listener.allow(most_seconds);
    while (listener.line()) {
    }
    if (!process.ending()) {
        return fmt::format("the compiler did not finish within {} s", most_seconds);
    }
    if (process.ending()->is_success) {
        return std::nullopt;
    }
    return process.errors().empty() ? process.ending()->description : process.errors();
}

} // namespace vivace::teach
