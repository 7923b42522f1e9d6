/// Matrices in brackets: JSON, and the lists and arrays of Python, NumPy, C, Java and MATLAB as
/// they are typed or printed. A JSON library would refuse most of those, and would hold every cell
/// as an object of its own.

#include <utility>

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/matrix/matrix.hpp"
#include "format/positions/pairs.hpp"
#include "format/text/framing.hpp"

namespace vivace::detail {
namespace {

constexpr bool opens_list(char c) {
    return c == '[' || c == '{' || c == '(';
}

constexpr bool closes_list(char c) {
    return c == ']' || c == '}' || c == ')';
}

constexpr char closer_of(char opener) {
    return static_cast<char>(opener + (opener == '(' ? 1 : 2));
}

constexpr bool in_list_value(char c) {
    return !scan::space(c) && c != ',' && c != ';' && !opens_list(c) && !closes_list(c);
}

/// Passes over spaces and the comments of Python and C++.
std::string_view past_filler(std::string_view text) {
    while (text = scan::trim_left(text), text.starts_with('#') || text.starts_with("//")) {
        scan::take_line(text);
    }
    return text;
}

/// Takes one value. NumPy 2 prints the items of a list as `np.int64(1)` and `np.True_`.
std::string_view take_list_value(std::string_view& text) {
    std::string_view value = scan::take_while(text, in_list_value);
    if (scan::take_prefix(value, "np.")) {
        std::string_view rest = text;
        if (scan::take_char(rest, '(')) {
            value = scan::take_while(rest, in_list_value);
            text = scan::take_char(rest, ')') ? rest : text;
        } else if (value.ends_with('_')) {
            value.remove_suffix(1);
        }
    }
    return value;
}

bool starts_with_number(std::string_view text) {
    constexpr std::size_t longest_value = 64;
    text = text.substr(0, longest_value);
    return cell_value(take_list_value(text)) != CellValue::not_a_number;
}

/// Whether `text` starts as a list of rows does, and not as `[[ ZOOM 4 ]]` or `f([`.
bool starts_nested_list(std::string_view text) {
    constexpr std::size_t longest_filler = 4096;
    const std::string_view inner = past_filler(text.substr(1, longest_filler));
    if (!opens_list(scan::first(inner)) || (text[0] == '(' && inner[0] != '(')) {
        return false;
    }
    const std::string_view row = past_filler(inner.substr(1));
    constexpr std::size_t glance = 200;
    const std::string_view ahead = row.substr(0, glance);
    return row.empty() || tally_pairs(inner.substr(0, glance)).is_labelled || opens_list(row[0]) ||
           closes_list(row[0]) || starts_with_number(row) ||
           (text[0] == '[' && inner[0] == '[' && scan::has(ahead.substr(0, ahead.find(']')), ','));
}

/// The length of the list that `text` starts with, or of all the text if that never closes.
std::size_t list_length(std::string_view text) {
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (opens_list(text[i])) {
            ++depth;
        } else if (closes_list(text[i]) && --depth == 0) {
            return i + 1;
        } else if (text[i] == '#' || (text[i] == '/' && text.substr(i).starts_with("//"))) {
            i = std::min(text.find('\n', i), text.size());
        }
    }
    return text.size();
}

/// Whether `text`, which follows a closed matrix, goes on as if a bracket had closed it too soon,
/// or as an expression such as `[[0,1]] * 3`.
bool continues_matrix(std::string_view text) {
    constexpr std::size_t glance = 64;
    if (std::string_view rest = scan::trim(scan::first_line(text.substr(0, glance)));
        scan::take_char(rest, '*') || scan::take_char(rest, '+')) {
        const char operand = scan::first(scan::trim_left(rest));
        return scan::digit(operand) || operand == '[';
    }
    text = scan::trim_left(text);
    const bool after_comma = scan::take_char(text, ',');
    text = scan::trim_left(text);
    return text.starts_with(']') || (after_comma && starts_with_number(text)) ||
           (text.starts_with('[') && starts_with_number(scan::trim_left(text.substr(1))));
}

class BracketedReader {
public:
    BracketedReader(const Document& document, std::string_view text, StatedRule stated)
        : document_(document), text_(past_filler(text)),
          matrix_(document, Format::json, std::move(stated)) {}

    Loaded read() && {
        const std::string_view start = text_;
        if (!opens_list(scan::first(text_))) {
            document_.fail(text_, "a matrix starts with '[', as in [[0,1],[1,1]]");
        }
        const char after_opener = scan::first(past_filler(text_.substr(1)));
        if (opens_list(after_opener) || closes_list(after_opener)) {
            read_list([&] { read_row(); });
        } else {
            read_loose_rows(start);
        }
        if (!text_.empty()) {
            document_.fail_unexpected(
                text_,
                "after the matrix; write it out in full, and check that its brackets pair up");
        }
        return std::move(matrix_).finish();
    }

private:
    /// Rows printed one after another, or parted by semicolons as in MATLAB.
    void read_loose_rows(std::string_view start) {
        while (opens_list(scan::first(text_))) {
            read_row();
            scan::take_char(text_, ',');
            text_ = past_filler(text_);
        }
        const std::string_view rows = scan::trim(scan::between(start, text_));
        if (const std::size_t gap = rows.find("\n\n"); gap != scan::npos) {
            document_.note(rows.substr(gap + 1),
                           "skipped an empty line; the rows above and below it make one board");
        }
        if (matrix_.rows() == 1) {
            document_.fail(start, "this is a flat list, not a list of rows; a board of one row is "
                                  "written [[0,1,0]]");
        }
    }

    /// Items are parted by commas or only by spaces, and a last comma is harmless.
    template <class ReadItem>
    void read_list(ReadItem read_item) {
        const char closer = closer_of(scan::take(text_, 1)[0]);
        while (text_ = past_filler(text_), !scan::take_char(text_, closer)) {
            if (text_.empty()) {
                document_.fail(text_, fmt::format("the matrix ends before its closing '{}'; it "
                                                  "seems to be cut off",
                                                  closer));
            }
            if (closes_list(text_[0])) {
                document_.fail_unexpected(text_, fmt::format("where '{}' should be", closer));
            }
            read_item();
            text_ = past_filler(text_);
            scan::take_char(text_, ',');
        }
        text_ = past_filler(text_);
    }

    void read_row() {
        // Python's prompt starts a line, where NumPy's mark for missing rows is indented and alone.
        if (text_.starts_with("... ") && scan::between(document_.text(), text_).ends_with('\n') &&
            text_[std::min(text_.find_first_not_of(' ', 3), text_.size() - 1)] == '[') {
            text_ = scan::trim_left(text_.substr(3));
        }
        std::string_view row = text_;
        if (text_.starts_with("...")) {
            matrix_.add(text_.substr(0, 3));
        }
        if (!opens_list(text_[0])) {
            document_.fail_unexpected(text_, "where a row in brackets should start");
        }
        read_list([&] {
            // The bulk of a board needs none of the care below.
            while (text_.size() > 2 && scan::digit(text_[0]) && text_[1] == ',' &&
                   scan::digit(text_[2])) {
                matrix_.add(scan::take(text_, 2).substr(0, 1));
            }
            if (opens_list(text_[0])) {
                document_.fail(text_, "a list inside a row; a board has only two dimensions, so "
                                      "look for a missing or an extra bracket");
            }
            if (scan::take_char(text_, ';')) {
                matrix_.end_row(std::exchange(row, text_));
            } else {
                matrix_.add(take_list_value(text_));
            }
        });
        matrix_.end_row(row);
    }

    const Document& document_;
    std::string_view text_;
    MatrixBuilder matrix_;
};

/// A list of pairs is positions if its name or its values say so, and else a narrow matrix.
Passage passage_of_list(std::string_view list, std::string_view preamble, int states) {
    std::string_view name = preamble;
    while (!name.empty() && !scan::letter(name.back())) {
        name.remove_suffix(1);
    }
    name.remove_prefix(name.find_last_of(" \n\"'{,") + 1);
    const bool is_named =
        std::ranges::any_of(std::array{"live", "living", "coord", "position", "point"},
                            [&](std::string_view word) { return scan::mentions(name, word); });
    const PairTally tally = tally_pairs(list);
    return (is_named && tally.pairs > 0) || tally.must_be_positions(states)
               ? Passage{Format::positions, list, preamble, Format::json}
               : Passage{Format::json, list, preamble, Format::positions};
}

/// Finds `[]`, and rows in brackets with none around them all, where they end the text.
void find_flat_lists(std::string_view text, int states, const PassageVisitor& visit) {
    text = scan::trim_right(text);
    text.remove_suffix(text.ends_with(';') ? 1 : 0);
    const std::size_t start = text.find('[');
    if (start == scan::npos || !text.ends_with(']')) {
        return;
    }
    const std::string_view before = scan::trim(text.substr(0, start));
    const std::string_view inside = scan::trim_left(text.substr(start + 1));
    if ((before.empty() || before.ends_with('=') || before.ends_with(':')) &&
        (inside.starts_with(']') || starts_with_number(inside)) &&
        !is_quoted_rows(text.substr(start))) {
        visit(passage_of_list(text.substr(start), text.substr(0, start), states));
    }
}

} // namespace

void find_bracketed(std::string_view text, int states, const PassageVisitor& visit) {
    if (scan::trim_left(text).starts_with('!') ||
        (!scan::has(text, '[') && !scan::has(text, '{') && !scan::has(text, '('))) {
        return;
    }
    std::string_view unclaimed = text;
    for (std::string_view rest = past_filler(text); !rest.empty();) {
        if (rest[0] == '\n') {
            rest = past_filler(rest);
        } else if (opens_list(rest[0]) && starts_nested_list(rest)) {
            const std::size_t length = list_length(rest);
            const std::string_view matrix =
                scan::take(rest, continues_matrix(rest.substr(length)) ? rest.size() : length);
            visit(passage_of_list(matrix, scan::between(unclaimed, matrix), states));
            unclaimed = rest;
        } else {
            rest.remove_prefix(1);
        }
    }
    if (unclaimed.size() == text.size()) {
        find_flat_lists(text, states, visit);
    }
}

Loaded read_bracketed(const Document& document, const Passage& passage) {
    const bool could_be_positions =
        !document.options().format && tally_pairs(passage.text).pairs > 0;
    const StatedRule stated = read_stated_rule(document, passage.rule);
    leave_out_comments(document, passage.text);
    return with_hint_of_positions(
        could_be_positions, [&] { return BracketedReader(document, passage.text, stated).read(); });
}

} // namespace vivace::detail
