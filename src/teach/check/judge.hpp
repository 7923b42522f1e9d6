/// The judge, for a solution in any form.
///
/// 1. It tries the suite, from the smallest board up, as far as the first failure.
/// 2. It cuts that board down for as long as it fails in the same way.
/// 3. It tries the result from a fresh start. If it passes now, the solution is inconsistent.
/// 4. It gathers the answers to the probes, and looks for a mistake that gives just those.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/check.hpp>

#include "teach/lesson.hpp"

namespace vivace::teach {

/// What became of one board.
struct Answer {
    /// `crashed` or `timed_out`; or `does_not_compile`, which is about no board.
    std::optional<Verdict> failure{};
    /// Nothing unless it is a matrix of integers; `message` then says what it is.
    std::optional<Board> board{};
    std::optional<Board> returned{};
    std::string message{};
    /// Whether the solution failed before it was given a board.
    bool is_on_loading = false;
};

struct Solver {
    /// Hands over the answer to each board in turn, until `take` returns false. It may also stop
    /// after an answer that is a failure. Where it can, it starts the solution afresh.
    std::function<void(std::span<const Board> boards, double seconds_each,
                       const std::function<bool(Answer)>& take)>
        run;
    /// Where the solution's text is known.
    std::string source{};
    /// Whether its signature shows that it cannot change the caller's board.
    bool takes_copy = false;
    bool is_javascript = false;
};

CheckReport judge(const Solver& solver, const CheckOptions& options);

struct Trial {
    Board board;
    Board expected;
    Answer answer;

    Verdict verdict() const {
        return answer.failure.value_or(answer.board == expected ? Verdict::right : Verdict::wrong);
    }
};

/// Fills in the report's `mistake`, `rule` and `hint`. The first of `trials` is the one that the
/// report shows.
void diagnose(CheckReport& report, const std::vector<Trial>& trials, const Solver& solver,
              const CheckOptions& options);

} // namespace vivace::teach
