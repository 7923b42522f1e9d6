#include "teach/check/protocol.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <regex>
#include <utility>

#include <fmt/core.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "core/text/json.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"

namespace vivace::teach {
namespace {

using platform::Process;

/// A board that has grown past this is described, and not drawn.
constexpr std::size_t most_cells_answered = 10'000;
constexpr std::size_t longest_message = 10'000;
/// A longer line loses its middle.
constexpr std::size_t longest_line_heard = 1 << 20;

constexpr std::string_view limits_advice = "check that it runs by hand, and raise any `ulimit -v`";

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
                const auto whole = std::string_view(text_).substr(start, end - start);
                return whole.substr(0, whole.find_last_not_of('\r') + 1);
            }
            text_.erase(0, std::exchange(next_, 0));
            text_.resize(std::min(text_.size(), longest_line_heard));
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

/// RapidJSON's events, made into a board. Its `Document` does not compile with GCC 14 or Clang 19.
struct MatrixReader : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MatrixReader> {
    explicit MatrixReader(std::string_view text) {
        rapidjson::MemoryStream stream(text.data(), text.size());
        rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, detail::JsonAllocator>
            reader;
        is_json = !reader.Parse<rapidjson::kParseIterativeFlag>(stream, *this).IsError();
        keep_if(is_json);
    }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON's way to override
    bool Default() { return keep_if(false); }
    bool Int(int number) { return Double(number); }
    bool Uint(unsigned number) { return Double(number); }
    bool Double(double number) {
        keep_if(depth == 2 && std::abs(number) <= INT32_MAX && number == std::trunc(number));
        if (board) {
            board->back().push_back(static_cast<int>(number));
        }
        return true;
    }
    bool StartArray() {
        keep_if(++depth <= 2);
        if (board && depth == 2) {
            board->emplace_back();
        }
        return true;
    }
    bool EndArray(rapidjson::SizeType /*count*/) { return --depth >= 0; }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    /// It reads on either way, to tell JSON from other text.
    bool keep_if(bool fits) {
        if (!fits || ++items > most_cells_answered) {
            board.reset();
        }
        return true;
    }

    /// Nothing unless the text is a matrix of integers.
    std::optional<Board> board{std::in_place};
    bool is_json = false;
    int depth = 0;
    std::size_t items = 0;
};

Answer answer_with(std::optional<Board> board, std::string_view text) {
    if (board) {
        return {.board = std::move(board)};
    }
    return {.message =
                "The board must keep its size and hold only the numbers 0 and 1, but it became\n" +
                cut_short(text)};
}

/// What a sanitizer's pages come to, or else the end of what the process had to say.
Answer crash_of(const Process& process) {
    static const std::array<std::pair<std::regex, const char*>, 8> causes{{
        {std::regex("heap out of memory|hard rss limit"), "it runs out of memory"},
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
    for (std::string_view rest = errors; !rest.empty();) {
        lines.push_back(cut_short(detail::scan::take_line(rest)) + '\n');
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
            MatrixReader matrix(*line);
            if (!matrix.is_json || !detail::scan::without_blanks(*line).starts_with("[[")) {
                stray = line->empty() ? stray : cut_short(*line);
                continue;
            }
            start_ = start_.value_or(listener.seconds_waited());
            batch.answers.push_back(answer_with(std::move(matrix.board), *line));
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

Answer read_harness_report(std::string_view text) {
    const std::string_view kind = detail::scan::take_word(text);
    std::string rest(detail::scan::trim_left(text));
    std::ranges::replace(rest, '\v', '\n');
    if (kind == "unfit") {
        return {.failure = Verdict::does_not_compile,
                .message = rest.empty() ? no_solution_found : rest};
    }
    if (kind == "error") {
        return {.failure = Verdict::crashed, .message = rest.substr(0, longest_message)};
    }
    const std::string board = rest.substr(0, rest.find('\t'));
    Answer answer = answer_with(MatrixReader(board).board, board);
    answer.returned = MatrixReader(rest.substr(board.size())).board;
    return answer;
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
    const auto report_within = [&](double seconds) {
        listener.allow(seconds);
        std::optional<std::string_view> line = listener.line();
        while (line && !line->starts_with(harness_mark)) {
            line = listener.line();
        }
        return line ? line->substr(harness_mark.size()) : line;
    };
    const auto answer_in = [&](std::optional<std::string_view> report, double seconds) {
        return report             ? read_harness_report(*report)
               : harness.ending() ? crash_of(harness)
                                  : timed_out_after(seconds);
    };
    const double to_start = seconds_to_start(seconds_each);
    if (!report_within(to_start)) {
        throw Error(fmt::format("the solution could not be started ({}); {}",
                                detail::printable(answer_in({}, to_start).message), limits_advice));
    }
    std::optional<std::string_view> report = report_within(to_start);
    if (report != "ready") {
        Answer answer = answer_in(report, to_start);
        answer.is_on_loading = true;
        take(std::move(answer));
        return;
    }
    do {
        report = report_within(seconds_each);
    } while (take(answer_in(report, seconds_each)) && report && --count > 0);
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
    std::string first_line;
    while (const auto line = listener.line()) {
        first_line = first_line.empty() ? cut_short(*line) : first_line;
    }
    if (!process.ending()) {
        return fmt::format("the compiler did not finish within {} s", most_seconds);
    }
    if (process.ending()->is_success) {
        return std::nullopt;
    }
    if (const auto why = process.why_no_room()) {
        throw Error("the solution could not be compiled: " + *why);
    }
    // A compiler gives its reasons on stderr. Java tells on stdout that it cannot start.
    static const std::regex starved("memory exhausted|out of memory|error while loading shared");
    if (process.errors().empty() || std::regex_search(process.errors(), starved)) {
        const std::string words = process.ending()->description + ": " + first_line +
                                  cut_short(detail::scan::trim(process.errors()));
        throw Error(
            fmt::format("{} failed ({}); {}", command[0], detail::printable(words), limits_advice));
    }
    return process.errors();
}

} // namespace vivace::teach
