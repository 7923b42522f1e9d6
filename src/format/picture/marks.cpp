#include "format/picture/marks.hpp"

#include "core/text/printable.hpp"
#include "format/matrix/matrix.hpp"

namespace vivace::detail {
namespace {

/// Whether text follows cells, as in `OOO <- glider`. Prose may start with `*` or `...`.
bool starts_with_picture_row(std::string_view line) {
    const std::string_view word = scan::first_word(line);
    return word.find_first_not_of(".O*") == scan::npos &&
           (scan::has(word, 'O') ||
            (scan::has(word, '*') && (scan::has(word, '.') || word.size() > 1)));
}

/// The one character that `line` has besides dots, spaces and black squares; empty if not one.
std::string_view only_mark(std::string_view line) {
    std::string_view mark;
    while (scan::take_while(line, [](char c) { return scan::one_of(c, ".-_@ \t"); }),
           !line.empty()) {
        const std::string_view next = scan::take(line, std::max<std::size_t>(utf8_length(line), 1));
        if (!mark.empty() && next != mark) {
            return {};
        }
        mark = next;
    }
    return mark;
}

/// Whether dots stand for cells in `line`, and not for decimal points or minus signs.
bool has_dead_cells(std::string_view line) {
    while (!line.empty()) {
        const std::string_view word = scan::take_word(line);
        if (word.find_first_of(".-_@") != scan::npos &&
            cell_value(word) == CellValue::not_a_number) {
            return true;
        }
    }
    return false;
}

/// Whether `text` is digits among dots or blanks, and can be no matrix. A matrix has a 0 or no
/// dead cell at all, and either no blanks between its cells or one between each two.
bool draws_states(std::string_view text, int states) {
    bool has_dots = false;
    std::size_t rows = 0;
    std::size_t gapped_rows = 0;
    std::size_t spaced_rows = 0;
    std::size_t others = 0;
    std::optional<std::size_t> indent;
    std::string digits;
    for (Lines lines(text); const auto whole = lines.next();) {
        const std::string_view line = scan::trim(*whole);
        if (line.empty() || scan::one_of(line[0], "!#")) {
            continue;
        }
        if (line.find_first_not_of("123456789.-_ ") != scan::npos) {
            if (std::ranges::none_of(line, scan::letter) || ++others > most_prose_lines) {
                return false;
            }
            continue;
        }
        const bool is_dotted = has_dead_cells(line);
        const bool has_points = line.find_first_of(".-_") != scan::npos;
        if (!is_dotted && has_points && scan::has(line, ' ')) {
            return false; // Numbers with points or signs.
        }
        has_dots = has_dots || is_dotted;
        if (++rows == 1 && could_be_size(line) && numbers_on(line).size() == 2) {
            continue;
        }
        const bool has_runs = std::ranges::adjacent_find(line, [](char a, char b) {
                                  return scan::digit(a) && scan::digit(b);
                              }) != line.end();
        const bool has_gaps = scan::has(line, ' ');
        const std::size_t own_indent = scan::between(*whole, line).size();
        gapped_rows += has_runs && (has_gaps || own_indent != indent.value_or(own_indent)) ? 1 : 0;
        spaced_rows += !has_runs && has_gaps && line.find("  ") == scan::npos ? 1 : 0;
        indent = rows > 1 || own_indent > 0 ? own_indent : indent;
        // A short number may be a size or a number of steps.
        const bool is_row = has_points || line.size() > (has_dots ? 2 : 3);
        std::ranges::copy_if(line, std::back_inserter(digits), [&](char c) {
            return is_row && scan::digit(c) && !scan::has(digits, c);
        });
    }
    // With more than ten states, a run of digits may be one number.
    return has_dots ? digits.size() > 1 : states <= 10 && gapped_rows > spaced_rows;
}

/// What the lines that could be rows have in them.
struct MarkSurvey {
    std::array<bool, 256> seen{};
    std::string_view other_mark;
    bool has_hash_cells = false;
    bool ends_dead = false;
    bool even_lengths = true;
    std::size_t length = 0;

    bool saw_any(std::string_view marks) const {
        return std::ranges::any_of(marks, [&](unsigned char c) { return seen[c]; });
    }

    void add(std::string_view row) {
        std::size_t cells = 0;
        for (const char c : row) {
            seen[static_cast<unsigned char>(c)] = true;
            cells += continues_character(c) ? 0 : 1;
        }
        has_hash_cells =
            has_hash_cells || row.starts_with("#.") || (row[0] != '#' && scan::has(row, '#'));
        ends_dead = ends_dead || scan::one_of(row.back(), ".-_");
        even_lengths = even_lengths && (length == 0 || cells == length);
        length = cells;
    }
};

} // namespace

PictureMarks::PictureMarks(std::string_view text, int states)
    : are_states_(states > 2 && draws_states(text, states)), between_comments_(text) {
    if (are_states_) {
        live = scan::CharacterSet("123456789");
        belongs = scan::CharacterSet("123456789.-_ ");
    }
    // Lines that start with `#` may yet turn out to be comments, so one survey is without them.
    MarkSurvey all;
    MarkSurvey plain;
    bool has_hash_comments = false;
    const char* top = text.data();
    const char* bottom = nullptr;
    constexpr std::size_t enough_others = 100 + most_prose_lines;
    std::size_t others = 0;
    for (Lines lines(text);
         const auto whole = others < enough_others ? lines.next() : std::nullopt;) {
        const std::string_view line = scan::trim(*whole);
        if (line.empty() || line[0] == '!' || line == "#") {
            continue;
        }
        const bool is_usual_row = std::ranges::all_of(line, belongs);
        const std::string_view mark = is_usual_row ? "" : only_mark(line);
        if (!mark.empty() && plain.other_mark.empty() && has_dead_cells(line)) {
            plain.other_mark = mark;
        }
        if (is_usual_row || (!mark.empty() && mark == plain.other_mark)) {
            all.add(line);
            if (line[0] != '#' || line.starts_with("#.")) {
                plain.add(line);
            }
            bottom = nullptr;
        } else if (line[0] == '#') {
            has_hash_comments = true;
            top = all.length == 0 ? line.data() : top;
            bottom = all.length > 0 && bottom == nullptr ? line.data() : bottom;
        } else {
            ++others;
        }
    }
    // Beside a coloured square and no white one, a black square is dead.
    const bool black_is_dead = plain.other_mark.size() > 1 && !plain.saw_any(".-_");
    is_usual_ = are_states_ || plain.other_mark.empty() ||
                plain.saw_any(black_is_dead ? "Oo*Xx#" : "Oo*Xx#@");
    if (!is_usual_) {
        const std::string dots = black_is_dead ? "@" : ".-_";
        live = scan::CharacterSet(plain.other_mark.substr(0, 1));
        dead = scan::CharacterSet(dots);
        belongs = scan::CharacterSet(std::string(plain.other_mark) + dots + " \t");
    }
    hash_is_comment_ = !plain.has_hash_cells && (are_states_ || !is_usual_ ||
                                                 (plain.saw_any("Oo*Xx@") && plain.saw_any(".-_")));
    const MarkSurvey& rows = hash_is_comment_ ? plain : all;
    in_full_ = rows.even_lengths && rows.ends_dead && !scan::trim_left(text).starts_with('!');
    const char* const end = bottom == nullptr ? text.data() + text.size() : bottom;
    // Among full rows, one of a single cell would be out of place.
    between_comments_ = has_hash_comments && in_full_ && rows.length > 1
                            ? text.substr(0, 0)
                            : std::string_view(top, end);
}

bool PictureMarks::is_hash_comment(std::string_view line) const {
    const char* const start = between_comments_.data();
    return line[0] == '#' &&
           (hash_is_comment_ ||
            (line.size() == 1 &&
             (line.data() < start || line.data() >= start + between_comments_.size())));
}

LineKind PictureMarks::kind_of(std::string_view line) const {
    line = scan::trim(line);
    if (line.empty() || line[0] == '!' || is_hash_comment(line)) {
        return line.empty() ? LineKind::blank : LineKind::comment;
    }
    if (std::ranges::all_of(line, std::cref(belongs))) {
        return LineKind::row;
    }
    if (const auto numbers = numbers_on(line); !numbers.empty()) {
        // A 0 may be a mistyped O.
        return std::ranges::min(numbers) > 0 ? LineKind::numbers : LineKind::numbers_or_row;
    }
    std::size_t cells = 0;
    std::size_t others = 0;
    std::size_t letters = 0;
    for (const char c : line) {
        cells += live(c) || dead(c) ? 1 : 0;
        others += belongs(c) ? 0 : 1;
        letters += !belongs(c) && scan::letter(c) && !continues_character(c) ? 1 : 0;
    }
    const bool wordy = letters >= 2 && others > cells;
    if (line[0] == '#' && (wordy || scan::one_of(line[1], "CND"))) {
        return LineKind::comment;
    }
    return wordy && !starts_with_picture_row(line) ? LineKind::caption : LineKind::row;
}

} // namespace vivace::detail
