// Each test below asks whether one mistake accounts for all of the evidence. The first that does is
// named. A solution that merely resembles a mistake gets no name, and at most a remark on what was
// seen.
#include <algorithm>
#include <map>
#include <regex>
#include <utility>

#include <fmt/core.h>

#include "core/rule/life_like.hpp"
#include "core/rule/two_state.hpp"
#include "teach/check/boards.hpp"
#include "teach/check/judge.hpp"
#include "teach/check/model.hpp"

namespace vivace::teach {
namespace {

using Trials = std::vector<Trial>;

struct Finding {
    std::optional<Mistake> mistake;
    std::string hint;
    std::optional<Rule> rule{};
};

/// Fewer answers than this show nothing.
constexpr std::size_t least_evidence = 50;

/// A count that is NaN fails every test, so the cell stays as it is, or dies.
std::string with_nan_hint(const std::string& hint, const Solver& solver) {
    return solver.is_javascript ? hint + " Is a count NaN? It is if it starts undefined, or adds a "
                                         "cell from beyond the board."
                                : hint;
}

bool has_shape_of(const std::optional<Board>& got, const Board& board) {
    return got && got->size() == board.size() && std::ranges::all_of(*got, [&](const auto& row) {
               return row.size() == board[0].size();
           });
}

bool is_square(const Trial& trial) {
    return rows_of(trial.board) == columns_of(trial.board);
}

bool is_right(const Trial& trial) {
    return trial.verdict() == Verdict::right;
}

/// Whether `holds(trial, row, column)` for every cell of every trial.
template <class Test>
bool in_every_cell(std::span<const Trial> trials, Test holds) {
    return std::ranges::all_of(trials, [&](const Trial& trial) {
        bool all = has_shape_of(trial.answer.board, trial.board);
        for (int place = 0; all && place < rows_of(trial.board) * columns_of(trial.board);
             ++place) {
            all = holds(trial, place / columns_of(trial.board), place % columns_of(trial.board));
        }
        return all;
    });
}

/// Whether the text assigns to the solution's parameter, as in `board = next`.
bool rebinds_board(const std::string& source) {
    static const std::regex signature(
        R"((?:gameOfLife|game_of_life|def \w{1,80})[^(\n]{0,40}\((?:self, ?)?)"
        R"((?:[^():\n]{0,80}[ &\]])?(\w{1,80})(?::[^()\n]{0,80})? ?\))");
    for (std::sregex_iterator match(source.begin(), source.end(), signature), end; match != end;
         ++match) {
        // Indented, since a test below the solution may well name its own board so.
        if (std::regex_search((*match)[0].second, source.end(),
                              std::regex("[ \t;{]" + match->str(1) + " {0,9}=[^=]"))) {
            return true;
        }
    }
    return false;
}

std::optional<Finding> not_in_place(const Trials& trials, const Solver& solver) {
    const bool is_untouched = std::ranges::all_of(
        trials, [](const Trial& trial) { return trial.answer.board == trial.board; });
    const auto returns_right = [](const Trial& trial) {
        return trial.answer.returned == trial.expected;
    };
    const auto returns_other = [](const Trial& trial) {
        return trial.answer.returned && trial.answer.returned != trial.board;
    };
    const auto found = [](std::string_view cause) {
        return Finding{Mistake::not_in_place, std::string(cause)};
    };
    if (std::ranges::all_of(trials, returns_right) ||
        (is_untouched && std::ranges::any_of(trials, returns_other))) {
        return found("It returns a new board, but the exercise is to change the one that it is "
                     "given. Copy the result back into that, cell by cell.");
    }
    if (!is_untouched) {
        return std::nullopt;
    }
    if (solver.takes_copy) {
        return found("It works on a copy, which the caller never sees. Take the board by "
                     "reference: vector<vector<int>>&.");
    }
    if (rebinds_board(solver.source)) {
        return found("It assigns a new board to its parameter, which only changes what that name "
                     "means. Copy the result into the board that it is given, cell by cell.");
    }
    return Finding{std::nullopt,
                   with_nan_hint("It never changes the board that it is given. If it builds a new "
                                 "one, it must copy that back, cell by cell.",
                                 solver)};
}

/// The last pass that would make every answer right, as the end of a sentence. Empty if none would.
std::string last_pass_that_fits(const Trials& trials) {
    std::map<int, int> outcomes;
    const bool is_decided = in_every_cell(trials, [&](const Trial& trial, int row, int column) {
        const int next = trial.expected[row][column];
        return outcomes.try_emplace((*trial.answer.board)[row][column], next).first->second == next;
    });
    if (is_decided && std::ranges::all_of(outcomes, [](const auto& outcome) {
            return outcome.first >= 0 && outcome.first / 2 == outcome.second;
        })) {
        return "; with two bits, that is `cell >>= 1`";
    }
    constexpr std::size_t most_listed = 6;
    std::string steps;
    for (const auto& [code, next] : outcomes) {
        if (code != next) {
            steps += fmt::format("{} {} into {}", steps.empty() ? ":" : ",", code, next);
        }
    }
    return is_decided && outcomes.size() <= most_listed ? steps : "";
}

/// A code tells what its cell was, or what it becomes, wherever it stands.
std::optional<Finding> leftover_codes(const Trials& trials) {
    std::map<int, std::array<int, 4>> sightings; // By the cell's true two-bit code.
    const bool has_shapes = in_every_cell(trials, [&](const Trial& trial, int row, int column) {
        if (const int value = (*trial.answer.board)[row][column]; value != 0 && value != 1) {
            ++sightings[value][trial.board[row][column] + (2 * trial.expected[row][column])];
        }
        return true;
    });
    constexpr int least_sightings = 10;
    int total = 0;
    std::string codes;
    for (const auto& [value, seen] : sightings) {
        const auto [stays_dead, dies, is_born, survives] = seen;
        if (std::min({stays_dead + dies, is_born + survives, stays_dead + is_born,
                      dies + survives}) > 0) {
            return std::nullopt;
        }
        total += stays_dead + dies + is_born + survives;
        codes += codes.size() < 20 ? fmt::format("{}{}", codes.empty() ? "" : ", ", value) : "";
    }
    const auto shows_code = [&](const auto& row) {
        return std::ranges::any_of(row, [&](int value) { return sightings.contains(value); });
    };
    // With two bits, a lone cell that dies is left as 1, so the smallest board may show no code.
    if (!has_shapes || total < least_sightings ||
        (std::ranges::none_of(*trials[0].answer.board, shows_code) &&
         trials[0].answer.board != trials[0].board)) {
        return std::nullopt;
    }
    return Finding{Mistake::leftover_codes,
                   fmt::format("It leaves its in-between codes on the board: {}. A last pass must "
                               "turn every cell into 0 or 1{}.",
                               codes, last_pass_that_fits(trials))};
}

Board transpose(const Board& board) {
    Board result(board[0].size(), std::vector<int>(board.size()));
    for (std::size_t row = 0; row < board.size(); ++row) {
        for (std::size_t column = 0; column < result.size(); ++column) {
            result[column][row] = board[row][column];
        }
    }
    return result;
}

bool is_out_of_bounds(const Answer& answer) {
    static const std::regex words("IndexError|OutOfBounds|out of bounds|out of range|out_of_range|"
                                  "_M_range_check|properties of undefined");
    return answer.failure == Verdict::crashed && std::regex_search(answer.message, words);
}

/// In JavaScript, a write past the end of a row lengthens it.
bool has_longer_row(const Trial& trial) {
    return trial.answer.board && std::ranges::any_of(*trial.answer.board, [&](const auto& row) {
               return row.size() > trial.board[0].size();
           });
}

/// Whether an oblong board was treated as the square that fits it: that is right, but for its far
/// edge, and the rest is as it was, or dead, or still in code.
bool is_cut_to_square(const Trial& trial) {
    const int side = std::min(rows_of(trial.board), columns_of(trial.board));
    const auto is_so_beyond = [&](int factor) {
        return in_every_cell({&trial, 1}, [&](const Trial& /*same*/, int row, int column) {
            const int got = (*trial.answer.board)[row][column];
            const int far = std::max(row, column);
            return far < side - 1 ? got == trial.expected[row][column]
                                  : far <= side || got > 1 || got < 0 ||
                                        got == factor * trial.board[row][column];
        });
    };
    return is_so_beyond(0) || is_so_beyond(1);
}

std::optional<Finding> transposed(const Trials& trials, const Model& right) {
    const auto on_squares = [&](const auto& holds) {
        return std::cmp_greater_equal(std::ranges::count_if(trials, is_square), least_evidence) &&
               std::ranges::all_of(
                   trials, [&](const Trial& trial) { return !is_square(trial) || holds(trial); });
    };
    // Either it writes cell [j][i], or it counts around that cell.
    if (on_squares(
            [](const Trial& trial) { return trial.answer.board == transpose(trial.expected); }) ||
        on_squares([&](const Trial& square) {
            return in_every_cell({&square, 1}, [&](const Trial& trial, int row, int column) {
                const unsigned around = neighbourhood_at(trial.board, column, row, right);
                const unsigned own = trial.board[row][column] != 0 ? detail::centre_bit : 0;
                return right.rule.next((around & ~detail::centre_bit) | own) ==
                       ((*trial.answer.board)[row][column] == 1);
            });
        })) {
        if (!std::ranges::all_of(
                trials, [](const Trial& trial) { return !is_square(trial) || is_right(trial); })) {
            return Finding{Mistake::transposed, "It swaps rows and columns: somewhere it has "
                                                "[column][row] for [row][column]."};
        }
    }
    if (!on_squares(is_right)) {
        return std::nullopt;
    }
    // Else the loops' bounds are swapped, which ruins nearly all wide boards or all tall ones.
    std::array<int, 2> tried{};
    std::array<int, 2> failed{};
    for (const Trial& trial : trials) {
        if (!is_right(trial) && !is_out_of_bounds(trial.answer) && !has_longer_row(trial) &&
            !is_cut_to_square(trial)) {
            return std::nullopt;
        }
        if (!is_square(trial) && std::min(rows_of(trial.board), columns_of(trial.board)) >= 4) {
            const std::size_t is_wide = rows_of(trial.board) < columns_of(trial.board) ? 1 : 0;
            ++tried[is_wide];
            failed[is_wide] += is_right(trial) ? 0 : 1;
        }
    }
    const auto is_ruined = [&](int way) {
        return failed[way] >= 3 && 2 * failed[way] > tried[way];
    };
    if (!is_ruined(0) && !is_ruined(1)) {
        return std::nullopt;
    }
    return Finding{Mistake::transposed,
                   "It is right on square boards only, so it mixes up the number of rows with the "
                   "number of columns. Check each loop's bound and each test of an index."};
}

std::optional<Finding> as_modelled(const Trials& trials, const Model& right) {
    for (const Suspect& suspect : all_suspects(right)) {
        if (std::ranges::all_of(trials, [&](const Trial& trial) {
                return suspect.model.step(trial.board) == trial.answer.board;
            })) {
            return Finding{suspect.mistake, suspect.hint};
        }
    }
    return std::nullopt;
}

/// The inner cells are right, and the outer ones stay as they were, or all die.
std::optional<Finding> lost_border(const Trials& trials, const Solver& solver) {
    for (const bool has_rows : {true, false}) {
        for (const int kept : {1, 0}) {
            if (in_every_cell(trials, [&](const Trial& trial, int row, int column) {
                    const bool is_outer =
                        column == 0 || column == columns_of(trial.board) - 1 ||
                        (has_rows && (row == 0 || row == rows_of(trial.board) - 1));
                    return (*trial.answer.board)[row][column] ==
                           (is_outer ? kept * trial.board[row][column]
                                     : trial.expected[row][column]);
                })) {
                const std::string hint = fmt::format(
                    "It leaves the outermost {}columns {}. Their cells follow the same rules.",
                    has_rows ? "rows and " : "", kept == 1 ? "as they were" : "dead");
                return Finding{Mistake::wrong_edges, with_nan_hint(hint, solver)};
            }
        }
    }
    return std::nullopt;
}

/// Every answer follows from the cell's neighbourhood alone, and every neighbourhood was seen.
std::optional<Finding> other_rule(const Trials& trials, const Solver& solver, const Model& right) {
    detail::RuleTable seen;
    detail::RuleTable table;
    const bool is_rule = in_every_cell(trials, [&](const Trial& trial, int row, int column) {
        const unsigned cells = neighbourhood_at(trial.board, row, column, right);
        const int got = (*trial.answer.board)[row][column];
        if (!seen[cells]) {
            seen[cells] = true;
            table[cells] = got == 1;
        }
        return got == (table[cells] ? 1 : 0);
    });
    if (!is_rule || !seen.all()) {
        return std::nullopt;
    }
    if (table.none()) {
        return Finding{std::nullopt,
                       with_nan_hint("It leaves every cell dead, whatever the board.", solver)};
    }
    const Rule rule(detail::write_spelled_rule({table}));
    std::string hint =
        fmt::format("It runs the rule {}, and not {}.", rule.to_string(), right.rule.to_string());
    if (detail::traits_of(rule).has_dead_background && rule.to_string().starts_with('B')) {
        const RuleInWords theirs(rule);
        const RuleInWords ours(right.rule);
        for (const Fate fate : {Fate::born, Fate::survives}) {
            if (theirs.law(fate) != ours.law(fate) && theirs.law(fate).starts_with("a ")) {
                hint += fmt::format(" In it, {}.", theirs.law(fate));
            }
        }
    }
    return Finding{Mistake::other_rule, hint, rule};
}

std::optional<Finding> shared_rows(const Trials& trials) {
    const bool are_alike = in_every_cell(trials, [](const Trial& trial, int row, int column) {
        return (*trial.answer.board)[row][column] == (*trial.answer.board)[0][column];
    });
    const bool does_one_row = std::ranges::all_of(
        trials, [](const Trial& trial) { return rows_of(trial.board) > 1 || is_right(trial); });
    if (!are_alike || !does_one_row) {
        return std::nullopt;
    }
    return Finding{Mistake::shared_rows,
                   "All its rows come out alike, as if they were one list. `[[0] * n] * m` and "
                   "`Array(m).fill([])` make one row, m times over; make each row anew."};
}

/// No name, but where to look.
Finding remark(const Trials& trials) {
    const Trial& shown = trials[0];
    if (shown.verdict() == Verdict::timed_out) {
        return {std::nullopt,
                "Look for a loop whose counter does not move, or moves the wrong way."};
    }
    if (is_out_of_bounds(shown.answer)) {
        return {std::nullopt, "It reaches outside an array. Test each index before using it: rows "
                              "run from 0 to m - 1, and columns from 0 to n - 1."};
    }
    const auto is_thin = [](const Trial& trial) {
        return std::min(rows_of(trial.board), columns_of(trial.board)) == 1;
    };
    if (trials.size() >= least_evidence &&
        std::ranges::all_of(
            trials, [&](const Trial& trial) { return is_thin(trial) || is_right(trial); }) &&
        std::max(rows_of(shown.board), columns_of(shown.board)) <= promised_side) {
        return {std::nullopt, "It failed only on boards of a single row or a single column."};
    }
    return {};
}

std::optional<Finding> find_mistake(const Trials& trials, const Solver& solver,
                                    const Model& right) {
    Trials answered;
    std::ranges::copy_if(trials, std::back_inserter(answered),
                         [](const Trial& trial) { return !trial.answer.failure; });
    std::optional<Finding> found;
    if (trials[0].verdict() == Verdict::wrong && answered.size() >= least_evidence) {
        found = not_in_place(answered, solver);
        found = found ? found : as_modelled(answered, right);
        found = found ? found : lost_border(answered, solver);
        found = found ? found : other_rule(answered, solver, right);
        found = found ? found : shared_rows(answered);
    }
    found = found ? found : transposed(trials, right);
    if (!found && trials[0].verdict() == Verdict::wrong) {
        found = leftover_codes(answered);
    }
    return found;
}

} // namespace

void diagnose(CheckReport& report, const std::vector<Trial>& trials, const Solver& solver,
              const CheckOptions& options) {
    const Finding found =
        find_mistake(trials, solver, right_model(options)).value_or(remark(trials));
    report.mistake = found.mistake;
    report.hint = found.hint;
    report.rule = found.rule;
}

} // namespace vivace::teach
