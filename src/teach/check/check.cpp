#include <vivace/check.hpp>

#include <cstdio>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "format/bytes/byte_reader.hpp"
#include "teach/check/languages.hpp"
#include "teach/check/protocol.hpp"

namespace vivace {
namespace {

using teach::Answer;

Answer answer_of(const detail::Solution& solution, teach::Board board) {
    try {
        std::optional<teach::Board> returned = solution(board);
        return {.board = std::move(board), .returned = std::move(returned)};
    } catch (const std::exception& error) {
        return {.failure = Verdict::crashed, .message = fmt::format("it threw: {}", error.what())};
    } catch (...) {
        return {.failure = Verdict::crashed, .message = "it threw"};
    }
}

/// What a copy of this program does.
void act_as_harness(const detail::Solution& solution, std::span<const teach::Board> boards) {
    const auto say = [](const std::optional<Answer>& answer) {
        // Not by `fmt::print`, which would load fmt's shared library at every start of the program.
        const std::string line =
            fmt::format("\n{}{}\n", teach::harness_mark, teach::write_harness_report(answer));
        std::fputs(line.c_str(), stdout);
        std::fflush(stdout);
    };
    say(std::nullopt);
    for (const teach::Board& board : boards) {
        say(answer_of(solution, board));
    }
}

} // namespace

CheckReport detail::check(const Solution& solution, bool takes_copy, const CheckOptions& options) {
    const auto run = [&](std::span<const teach::Board> boards, double seconds,
                         const std::function<bool(Answer)>& take) {
        if (options.isolate && platform::Process::can_copy_this_program) {
            platform::Process copy([&] { act_as_harness(solution, boards); });
            teach::listen_to_harness(copy, boards.size(), seconds, take);
            return;
        }
        while (!boards.empty() && take(answer_of(solution, boards.front()))) {
            boards = boards.subspan(1);
        }
    };
    return teach::judge({.run = run, .takes_copy = takes_copy}, options);
}

CheckReport check_file(const std::filesystem::path& file, const CheckOptions& options) {
    detail::ByteReader reader = detail::ByteReader::of_file(file);
    return teach::check_source(std::string(reader.peek(teach::longest_source + 1)), file, options);
}

CheckReport check_command(const std::vector<std::string>& command, const CheckOptions& options) {
    if (command.empty() || !platform::find_program(command[0])) {
        throw Error(fmt::format("{} is no program that can be run; give one on the PATH, or its "
                                "path, such as ./solution",
                                detail::quoted_excerpt(command.empty() ? "" : command[0])));
    }
    return teach::judge(teach::command_solver(command), options);
}

} // namespace vivace
