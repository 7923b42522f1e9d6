#include "teach/check/judge.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/work.hpp"
#include "teach/check/boards.hpp"
#include "teach/check/model.hpp"

namespace vivace::teach {
namespace {

using Clock = std::chrono::steady_clock;

/// Past these, the judge reports what it has. Only slow solutions and slow crashes get that far.
constexpr std::chrono::seconds time_to_shrink{20};
constexpr std::chrono::seconds time_to_probe{10};
constexpr int most_restarts_to_probe = 7;

class Judge {
public:
    Judge(const Solver& solver, const CheckOptions& options)
        : solver_(solver), options_(options), right_(right_model(options)) {}

    CheckReport report() {
        CheckReport report{.wanted_rule = options_.rule, .wanted_edges = options_.edges};
        const std::vector<Board> boards = suite();
        detail::Work work(options_.progress, {.total = boards.size()});
        std::optional<Trial> failed;
        run(boards, options_.time_limit, [&](Trial trial) {
            work.report(++report.boards);
            if (trial.verdict() != Verdict::right) {
                failed = std::move(trial);
            }
            return !failed;
        });
        if (!failed) {
            return report;
        }
        report.verdict = failed->verdict();
        if (failed->answer.is_on_loading) {
            report.boards = 0;
            report.message = failed->answer.message;
            return report;
        }
        const Trial least = shrunk(*failed);
        // A second wait would teach little, at much cost.
        const std::vector<Trial> trials =
            report.verdict == Verdict::timed_out ? std::vector{least} : evidence(least.board);
        if (trials[0].verdict() == Verdict::right) {
            report.mistake = Mistake::inconsistent;
            report.hint = "It failed on this board after others, and passed it when asked again. "
                          "Look for something that lasts from one call to the next (a global, a "
                          "static or class member, a default argument), or that is never "
                          "initialised.";
        } else {
            failed = report.verdict == trials[0].verdict() ? trials[0] : least;
            diagnose(report, trials, solver_, options_);
        }
        if (std::max(rows_of(failed->board), columns_of(failed->board)) > promised_side &&
            !report.mistake) {
            report.hint = fmt::format("It passed every board up to {0} x {0}, which is all that "
                                      "LeetCode asks. Look for a fixed size.",
                                      promised_side);
        }
        report.board = failed->board;
        report.expected = failed->expected;
        report.got = failed->answer.board;
        report.message = failed->answer.message;
        return report;
    }

private:
    /// One call of the solver. Returns how many boards it answered.
    std::size_t run(std::span<const Board> boards, double seconds,
                    const std::function<bool(Trial)>& take) const {
        std::size_t count = 0;
        solver_.run(boards, seconds, [&](Answer answer) {
            detail::check_limits();
            const Board& board = boards[count++];
            return take({board, right_.step(board), std::move(answer)});
        });
        return count;
    }

    Trial alone(const Board& board) const {
        Trial result;
        run({&board, 1}, options_.time_limit, [&](Trial trial) {
            result = std::move(trial);
            return false;
        });
        return result;
    }

    std::optional<Trial> first_like(const Trial& failed, std::span<const Board> boards,
                                    double seconds, Clock::time_point deadline) const {
        std::optional<Trial> found;
        const auto goes_on = [&] { return !found && Clock::now() < deadline; };
        while (!boards.empty() && goes_on()) {
            boards = boards.subspan(run(boards, seconds, [&](Trial trial) {
                if (trial.verdict() == failed.verdict()) {
                    found = std::move(trial);
                }
                return goes_on();
            }));
        }
        return found;
    }

    Trial shrunk(const Trial& failed) const {
        if (size_of(failed.board).first <= small_area) {
            return failed; // Every smaller board has passed.
        }
        // Each board that loops costs the whole wait, so the search waits less.
        const double seconds = failed.verdict() == Verdict::timed_out
                                   ? std::min(options_.time_limit, 0.2)
                                   : options_.time_limit;
        const auto deadline = Clock::now() + time_to_shrink;
        Trial least = failed;
        const auto improve = [&](const std::vector<Board>& boards) {
            const std::optional<Trial> smaller = first_like(failed, boards, seconds, deadline);
            least = smaller.value_or(least);
            return smaller.has_value();
        };
        while (improve(reductions(least.board)) || improve(rivals(least.board))) {
        }
        if (least.board == failed.board) {
            return failed;
        }
        least = alone(least.board);
        return least.verdict() == failed.verdict() ? least : failed;
    }

    /// `failed` from a fresh start, and then the probes. Squares come first, since a solution that
    /// mixes up rows and columns may crash on every other.
    std::vector<Trial> evidence(const Board& failed) const {
        std::vector<Trial> trials;
        std::vector<Board> boards = probes();
        std::ranges::stable_sort(boards, {}, [](const Board& board) {
            return std::pair(rows_of(board) != columns_of(board), -size_of(board).first);
        });
        boards.insert(boards.begin(), failed);
        const auto deadline = Clock::now() + time_to_probe;
        const auto goes_on = [&] {
            return trials.empty() ||
                   (trials[0].verdict() != Verdict::right &&
                    trials.back().verdict() != Verdict::timed_out && Clock::now() < deadline);
        };
        std::span<const Board> rest = boards;
        for (int start = 0; start < most_restarts_to_probe && !rest.empty() && goes_on(); ++start) {
            rest = rest.subspan(run(rest, options_.time_limit, [&](Trial trial) {
                trials.push_back(std::move(trial));
                return goes_on();
            }));
            if (rows_of(trials.back().board) == columns_of(trials.back().board)) {
                break;
            }
        }
        return trials;
    }

    const Solver& solver_;
    const CheckOptions& options_;
    Model right_;
};

} // namespace

CheckReport judge(const Solver& solver, const CheckOptions& options) {
    if (!(options.time_limit > 0)) {
        throw Error("the `time_limit` option: give the seconds for each board, above 0");
    }
    try {
        return Judge(solver, options).report();
    } catch (const std::system_error& failure) { // The solution could not be started.
        throw Error(detail::printable(failure.what()));
    }
}

} // namespace vivace::teach
