#include <vivace/check.hpp>

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "format/bytes/byte_reader.hpp"
#include "teach/check/languages.hpp"
#include "teach/check/protocol.hpp"

namespace vivace {
namespace {

/// As a harness would give it.
std::string report_on(const detail::Solution& solution, teach::Board board) {
    try {
        const std::optional<teach::Board> returned = solution(board);
        return "board " + teach::to_json(board) + '\t' +
               (returned ? teach::to_json(*returned) : "");
    } catch (const std::exception& error) {
        std::string report = fmt::format("error it threw: {}", error.what());
        std::ranges::replace(report, '\n', '\v');
        return report;
    } catch (...) {
        return "error it threw";
    }
}

/// What a copy of this program does.
void act_as_harness(const detail::Solution& solution, std::span<const teach::Board> boards) {
    const auto say = [](std::string_view report) {
        std::fputs(fmt::format("\n{}{}\n", teach::harness_mark, report).c_str(), stdout);
        std::fflush(stdout);
    };
    say("started");
    say("ready");
    for (const teach::Board& board : boards) {
        say(report_on(solution, board));
    }
}

} // namespace

CheckReport detail::check(const Solution& solution, bool takes_copy, const CheckOptions& options) {
    const auto run = [&](std::span<const teach::Board> boards, double seconds,
                         const std::function<bool(teach::Answer)>& take) {
        if (options.isolate && platform::Process::can_copy_this_program) {
            platform::Process copy([&] { act_as_harness(solution, boards); });
            teach::listen_to_harness(copy, boards.size(), seconds, take);
            return;
        }
        while (!boards.empty() &&
               take(teach::read_harness_report(report_on(solution, boards[0])))) {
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
