/// Judges a solution of the classic exercise: replace a matrix of 0 and 1, in place, by its next
/// generation. The solution runs with the caller's own rights.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <vivace/grid.hpp>
#include <vivace/progress.hpp>
#include <vivace/rule.hpp>

namespace vivace {

enum class Verdict : std::uint8_t { right, wrong, crashed, timed_out, does_not_compile };

/// docs/students.md says what each one means.
enum class Mistake : std::uint8_t {
    not_in_place,
    sequential,
    wraps,
    counts_itself,
    leftover_codes,
    transposed,
    other_rule,
    wrong_edges,
    wrong_neighbours,
    shared_rows,
    inconsistent
};

/// As in the JSON of `vivace check`: `timed out`, `not_in_place`.
std::string_view to_string(Verdict verdict);
std::string_view to_string(Mistake mistake);

struct CheckOptions {
    /// Any two-state rule over the 3 x 3 neighbourhood, without B0.
    Rule rule{};
    Edges edges = Edges::dead;
    /// The seconds that the solution may spend on one board.
    double time_limit = 2;
    /// Counts boards. If it cancels, the call throws `Cancelled`.
    ProgressCallback progress{};
    /// A callable runs in a copy of this process, where the system can make one, so that a crash or
    /// an endless loop gets a verdict. Turn this off to stop in it with a debugger.
    bool isolate = true;
};

struct CheckReport {
    using Board = std::vector<std::vector<int>>;

    Verdict verdict = Verdict::right;
    /// How many boards were tried, up to the first that failed.
    std::int64_t boards = 0;
    /// A smallest board that fails, and its next generation.
    std::optional<Board> board{};
    std::optional<Board> expected{};
    /// What the solution made of it, if that was a matrix of integers.
    std::optional<Board> got{};
    /// Named only if it accounts for the solution's answers on hundreds of boards.
    std::optional<Mistake> mistake{};
    /// With `Mistake::other_rule`, the rule that the solution runs.
    std::optional<Rule> rule{};
    /// What to look for. It may be empty, as may the next.
    std::string hint{};
    /// What went wrong, in the words of the compiler or the program.
    std::string message{};
    /// What the solution was judged by.
    Rule wanted_rule{};
    Edges wanted_edges = Edges::dead;

    /// What `vivace check` prints.
    std::string to_string(bool in_colour = false) const;
};

std::ostream& operator<<(std::ostream& out, const CheckReport& report);

namespace detail {
/// Gives any board that the solution returned.
using Solution = std::function<std::optional<CheckReport::Board>(CheckReport::Board&)>;
CheckReport check(const Solution& solution, bool takes_copy, const CheckOptions& options);
} // namespace detail

/// Judges `solution(board)`.
template <std::invocable<CheckReport::Board&> Callable>
CheckReport check(Callable solution, const CheckOptions& options = {}) {
    using Board = CheckReport::Board;
    const auto call = [&](Board& board) -> std::optional<Board> {
        if constexpr (std::convertible_to<std::invoke_result_t<Callable&, Board&>, Board>) {
            return solution(board);
        } else {
            solution(board);
            return std::nullopt;
        }
    };
    // By its signature, since trying a generic lambda on a constant board would not compile.
    if constexpr (requires { std::function{solution}; }) {
        return detail::check(call, std::invocable<Callable&, const Board&>, options);
    } else {
        return detail::check(call, false, options);
    }
}

/// Judges a source file in C++, Python, Java or JavaScript, as it is pasted from LeetCode. Throws
/// `Error` if the PATH has no compiler or interpreter for it.
CheckReport check_file(const std::filesystem::path& file, const CheckOptions& options = {});

/// Judges a program that reads a JSON board from each line, and answers each with a line.
CheckReport check_command(const std::vector<std::string>& command,
                          const CheckOptions& options = {});

struct TestCase {
    CheckReport::Board board;
    CheckReport::Board expected;
};

/// Different boards of at most 25 x 25 cells, the most telling first, for a judge of your own.
/// `count` is at most 100,000.
std::vector<TestCase> test_cases(std::size_t count, const CheckOptions& options = {});

} // namespace vivace
