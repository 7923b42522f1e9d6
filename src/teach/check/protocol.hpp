/// How the judge hears from a solution in another process.
///
/// A harness, from harness/, loads the solution and runs it on each board of a list. It reports in
/// lines that start with `@vivace `, so anything else that is printed is ignored:
///
///     started                first, before any of the solution has run
///     ready                  once the solution is loaded
///     unfit WHY              in its place; with no reason if no solution was found
///     board JSON<tab>JSON    for each board: what it became, and what was returned, if anything
///     error WHY              in place of either
///
/// The text is UTF-8, with a vertical tab for each line break.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/process.hpp"
#include "teach/check/judge.hpp"

namespace vivace::teach {

constexpr std::string_view harness_mark = "@vivace ";
constexpr const char* no_solution_found =
    "there is no gameOfLife that takes the board; name the function so, as on LeetCode";

/// Of a line without its mark.
Answer read_harness_report(std::string_view text);

std::string to_json_lines(std::span<const Board> boards);

/// The text of harness/harness.py.
std::string_view python_harness();

Answer timed_out_after(double seconds);

/// Serves as `Solver::run` for a harness that has just been started on `count` boards.
void listen_to_harness(platform::Process& harness, std::size_t count, double seconds_each,
                       const std::function<bool(Answer)>& take);

/// For a program that reads boards and writes boards, with no harness.
Solver command_solver(const platform::CommandLine& command);

/// Runs a compiler to its end. Nothing if it succeeds, and else what it complained of. Throws
/// `Error` if the machine is to blame.
std::optional<std::string> complaint_of(const platform::CommandLine& command,
                                        const platform::ProcessOptions& options);

} // namespace vivace::teach
