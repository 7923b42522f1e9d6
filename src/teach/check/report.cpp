#include <algorithm>
#include <ostream>

#include <fmt/core.h>

#include <vivace/check.hpp>

#include "core/text/commas.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/text/wrapping.hpp"
#include "teach/check/boards.hpp"

namespace vivace {
namespace {

using teach::Tint;

constexpr int most_reasons = 6;

/// The solution and its compiler chose these words, so they may not steer the terminal.
std::string quoted_lines(std::string message) {
    std::ranges::replace(message, '\t', ' ');
    std::string text;
    for (std::string_view rest = message; !rest.empty();) {
        text += "    " + detail::printable(detail::scan::take_line(rest)) + '\n';
    }
    return text;
}

std::string headline(const CheckReport& report) {
    if (report.verdict == Verdict::right) {
        return fmt::format("on all {} boards, of every shape up to {} x {} and some larger",
                           detail::with_commas(report.boards), teach::promised_side,
                           teach::promised_side);
    }
    if (!report.board) {
        return report.verdict == Verdict::does_not_compile ? "" : "before it was given a board";
    }
    const int rows = teach::rows_of(*report.board);
    const int columns = teach::columns_of(*report.board);
    return fmt::format("on this board of {} row{} and {} column{}{}", rows, rows == 1 ? "" : "s",
                       columns, columns == 1 ? "" : "s",
                       report.mistake == Mistake::inconsistent ? "" : ", the smallest found");
}

/// The boards side by side, and what should have become of each wrong cell.
std::string comparison(const CheckReport& report, bool in_colour) {
    const teach::Board& expected = *report.expected;
    std::vector panels{teach::panel_of("board", *report.board),
                       teach::panel_of("expected", expected)};
    if (!report.got) {
        return teach::side_by_side(panels, in_colour);
    }
    const teach::Board& got = *report.got;
    const Explanation lesson = explain(*report.board, {report.wanted_rule, report.wanted_edges});
    panels.push_back(teach::panel_of("got", got));
    std::string reasons;
    int wrong = 0;
    bool has_shape = got.size() == expected.size();
    for (std::size_t row = 0; row < got.size(); ++row) {
        has_shape = has_shape && got[row].size() == expected[0].size();
        for (std::size_t column = 0; column < got[row].size(); ++column) {
            const bool is_on_board = row < expected.size() && column < expected[0].size();
            if (!is_on_board || got[row][column] != expected[row][column]) {
                panels.back().rows[row][column].tint = Tint::wrong;
                if (is_on_board && ++wrong <= most_reasons) {
                    reasons +=
                        fmt::format("board[{}][{}] is {}: expected {}, got {}\n", row, column,
                                    teach::RuleInWords::outcome(lesson.fates[row][column],
                                                                lesson.neighbours[row][column]),
                                    expected[row][column], got[row][column]);
                }
            }
        }
    }
    if (wrong > most_reasons) {
        reasons += fmt::format("and {} more\n", wrong - most_reasons);
    }
    if (!has_shape) {
        reasons += "The board must keep its number of rows, and the length of each.\n";
    }
    return teach::side_by_side(panels, in_colour) + reasons;
}

} // namespace

std::string_view to_string(Verdict verdict) {
    constexpr std::array<std::string_view, 5> names{"right", "wrong", "crashed", "timed out",
                                                    "does not compile"};
    return names[static_cast<std::size_t>(verdict)];
}

std::string_view to_string(Mistake mistake) {
    constexpr std::array<std::string_view, 11> names{
        "not_in_place",     "sequential",  "wraps",       "counts_itself",
        "leftover_codes",   "transposed",  "other_rule",  "wrong_edges",
        "wrong_neighbours", "shared_rows", "inconsistent"};
    return names[static_cast<std::size_t>(mistake)];
}

std::string CheckReport::to_string(bool in_colour) const {
    const std::string about = headline(*this);
    std::string text =
        teach::tinted(vivace::to_string(verdict),
                      verdict == Verdict::right ? Tint::survives : Tint::wrong, in_colour) +
        (about.empty() ? "" : " " + about) + '\n';
    const auto add = [&](const std::string& paragraph) {
        text += (text.ends_with("\n\n") ? "" : "\n") + paragraph;
    };
    if (board) {
        add(comparison(*this, in_colour));
    }
    if (!message.empty()) {
        add(quoted_lines(message));
    }
    if (!hint.empty()) {
        add(detail::wrapped(mistake
                                ? fmt::format("Mistake ({}): {}", vivace::to_string(*mistake), hint)
                                : "Hint: " + hint));
    }
    if (board && teach::size_of(*board).first <= 100) {
        add(fmt::format("To try it yourself: {}\n", teach::to_json(*board)));
    }
    return text;
}

std::ostream& operator<<(std::ostream& out, const CheckReport& report) {
    return out << report.to_string();
}

} // namespace vivace
