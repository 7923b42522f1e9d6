/// Matrices as rows of text: CSV and TSV, `numpy.savetxt`, Markdown tables and bare digits.
///
/// The first row that is plainly cells gives the separator and the width. Lines above and below
/// the cells are skipped, with a note, only if they cannot be mistyped rows; all others are read
/// as rows, and so get the error that names their bad cell.

#include <optional>
#include <vector>

#include <fmt/core.h>

#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/matrix/matrix.hpp"

namespace vivace::detail {
namespace {

/// In place of a separator: every character is a cell.
constexpr char no_separator = '\0';

/// The fields of a line, one by one, less the empty ones at its end.
class Fields {
public:
    Fields(std::string_view line, char separator) : rest_(line), separator_(separator) {
        const char empty_quoted[] = {separator, '"', '"'};
        while (!rest_.empty()) {
            if (scan::space(rest_.back()) || rest_.back() == separator) {
                rest_.remove_suffix(1);
            } else if (rest_.ends_with(std::string_view(empty_quoted, 3)) || rest_ == "\"\"") {
                rest_.remove_suffix(2);
            } else {
                break;
            }
        }
        if (separator == no_separator) {
            rest_ = unquoted(rest_);
        }
    }

    bool empty() const { return rest_.empty(); }

    std::string_view take() {
        if (separator_ == no_separator) {
            return scan::take(rest_, utf8_length(rest_));
        }
        if (separator_ == ' ') {
            return scan::take_word(rest_);
        }
        bool in_quotes = false;
        const std::string_view field = scan::take_while(rest_, [&](char c) {
            in_quotes = in_quotes != (c == '"');
            return in_quotes || c != separator_;
        });
        scan::take(rest_, 1);
        return field;
    }

private:
    std::string_view rest_;
    char separator_;
};

/// A field that is no slip for a cell, as `O`, `l`, `ture` and `NaN` would be.
bool is_word(std::string_view field) {
    const auto letters = std::ranges::count_if(field, scan::letter);
    if (letters == 0 || field.find_first_not_of("oOlIi01") == scan::npos) {
        return false;
    }
    if (field.size() <= 6 &&
        (slips_between(field, "true") <= 1 || slips_between(field, "false") <= 1)) {
        return false;
    }
    for (const std::string_view gap : {"nan", "na", "n/a", "null", "none", "inf", "yes", "no"}) {
        if (scan::is(field, gap)) {
            return false;
        }
    }
    const bool is_spreadsheet_error = field[0] == '#' && (field.ends_with('!') || field == "#N/A");
    return !is_spreadsheet_error && (!scan::digit(field[0]) || letters >= 3);
}

/// What the fields of one line are, not counting the empty ones.
struct FieldTally {
    std::size_t fields = 0;
    std::size_t cells = 0;
    std::size_t numbers = 0; // With the cells.
    std::size_t words = 0;
    std::string_view first;
    bool all_alike = true;
    /// Whether they count up from 0 or 1, as the names that pandas gives to columns do.
    bool count_up = true;
    std::int64_t last_number = 0;
};

FieldTally tally_fields(std::string_view line, char separator) {
    FieldTally tally;
    for (Fields fields(line, separator); !fields.empty();) {
        const std::string_view field = unquoted(fields.take());
        if (field.empty()) {
            continue;
        }
        const CellValue value = cell_value(field);
        const std::int64_t number = scan::to_int64(field).value_or(-1);
        const bool is_first = tally.fields++ == 0;
        tally.first = is_first ? field : tally.first;
        tally.cells += is_cell(value) ? 1 : 0;
        tally.numbers += value == CellValue::not_a_number ? 0 : 1;
        tally.words += value == CellValue::not_a_number && is_word(field) ? 1 : 0;
        tally.all_alike = tally.all_alike && field == tally.first;
        tally.count_up = tally.count_up && number >= 0 &&
                         (is_first ? is_cell(value) : number - 1 == tally.last_number);
        tally.last_number = number;
    }
    return tally;
}

/// Blank, bare separators, or the rule under a Markdown table's header.
bool is_empty_row(std::string_view line) {
    return line.find_first_not_of(scan::has(line, '|') ? " |-:" : " \t,;\"") == scan::npos;
}

bool is_table_comment(std::string_view line) {
    return scan::trim_left(line).starts_with("# ") || scan::trim(line) == "#";
}

struct TableLayout {
    char separator = no_separator;
    std::size_t width = 0;
};

/// The layout under which more than half of `line` is numbers, or with `strict` all of it is cells.
std::optional<TableLayout> layout_of_line(std::string_view line, bool strict) {
    const std::string_view content = scan::trim(line);
    const auto fits = [&](const FieldTally& tally) {
        return tally.fields > 0 &&
               (strict ? tally.cells == tally.fields : 2 * tally.numbers > tally.fields);
    };
    for (const char separator : {';', '\t', '|', ',', ' '}) {
        if (scan::has(content, separator)) {
            if (const FieldTally tally = tally_fields(line, separator); fits(tally)) {
                return TableLayout{separator, tally.fields};
            }
        }
    }
    if (is_cell(cell_value(content))) {
        return TableLayout{scan::has(line, '\t') ? '\t' : ',', 1};
    }
    const FieldTally tally = tally_fields(line, no_separator);
    return fits(tally) && 2 * tally.cells > tally.fields
               ? std::optional(TableLayout{no_separator, tally.fields})
               : std::nullopt;
}

std::optional<TableLayout> find_table_layout(std::string_view text) {
    for (const bool strict : {true, false}) {
        std::size_t lines = 0;
        for (std::string_view rest = text; !rest.empty() && lines <= most_prose_lines;) {
            constexpr std::size_t glance = 4096;
            const std::string_view line = scan::take_line(rest).substr(0, glance);
            if (is_empty_row(line) || is_table_comment(line)) {
                continue;
            }
            if (const auto layout = layout_of_line(line, strict)) {
                return layout;
            }
            ++lines;
        }
    }
    return std::nullopt;
}

bool has_empty_corner(std::string_view line, char separator) {
    return unquoted(Fields(line, separator).take()).empty();
}

/// Whether `line` is the header of a printed pandas table, which leaves room for row numbers.
bool numbers_printed_columns(std::string_view line, const TableLayout& layout) {
    if (layout.separator != ' ' || !line.starts_with("  ")) {
        return false;
    }
    const FieldTally tally = tally_fields(line, ' ');
    return tally.count_up && tally.fields > 1 && tally.fields + 1 == layout.width;
}

/// The height that `line` gives, if it is the size of a board this wide, as in `4 3`.
std::optional<std::int64_t> stated_height(std::string_view line, const TableLayout& layout) {
    Fields fields(line, scan::has(line, ',') ? ',' : ' ');
    const std::int64_t first = scan::to_int64(unquoted(fields.take())).value_or(0);
    const std::int64_t second = scan::to_int64(unquoted(fields.take())).value_or(0);
    const auto width = static_cast<std::int64_t>(layout.width);
    if (!fields.empty() || width <= 2 || std::min(first, second) < 1 ||
        (first != width && second != width)) {
        return std::nullopt;
    }
    return first == width ? second : first;
}

/// Whether `line` is a title, a header or a footer, and cannot be a mistyped row of cells.
bool is_caption(std::string_view line, const TableLayout& layout) {
    const char separator = layout.separator == no_separator ? ',' : layout.separator;
    const FieldTally tally = tally_fields(line, separator);
    if (tally.count_up) {
        // `0,1,2` is one slip away from a row, but `0,1,2,3` and `,0,1,2` are two.
        return tally.last_number >= (has_empty_corner(line, separator) ? 2 : 3);
    }
    if (tally.words == 0) {
        return false;
    }
    if (tally.fields == 1) {
        const auto cells = std::ranges::count_if(line, [](char c) { return c == '0' || c == '1'; });
        const auto letters = std::ranges::count_if(line, scan::letter);
        const bool could_be_row = layout.width == 1 || layout.separator == no_separator;
        return letters > cells || letters >= 4 || (cells == 0 && !could_be_row);
    }
    if (tally.cells == 0) {
        return !tally.all_alike && (2 * tally.words > tally.fields || tally.fields != layout.width);
    }
    // Such as `Generation,1` above a wider board, or `Example 1`.
    return tally.fields != layout.width && tally.cells == 1 && tally.first.size() >= 3 &&
           is_word(tally.first);
}

class TableReader {
public:
    TableReader(const Document& document, const TableLayout& layout)
        : document_(document), layout_(layout), matrix_(document, Format::csv) {}

    void read_line(std::string_view line) {
        if (!blank_ && has_empty_end(line)) {
            blank_ = line;
        }
        const bool is_above = matrix_.rows() == 0;
        if (is_empty_row(line)) {
            gap_ = !is_above && !gap_ ? line : gap_;
        } else if (is_above && !size_line_ && stated_height(line, layout_)) {
            size_line_ = line;
        } else if (is_above && numbers_printed_columns(line, layout_)) {
            skip_caption(line);
            labelled_ = true;
        } else if (is_table_comment(line) ||
                   (!starts_with_cells(line) && is_caption(line, layout_))) {
            skip_caption(line);
        } else {
            read_row(line);
        }
    }

    Pattern finish() && {
        if (matrix_.rows() == 0) {
            document_.fail(document_.text(), "there is no row of cells here, only text");
        }
        if (size_line_) {
            check_size(*size_line_);
        }
        const bool is_bare = captions_.empty();
        for (const std::string_view line : captions_) {
            document_.note(line, fmt::format("skipped {}, which is no row of cells",
                                             quoted_excerpt(scan::trim(line))));
        }
        if (inner_gap_) {
            document_.note(*inner_gap_, "skipped an empty row; a row of dead cells is all 0");
        }
        if (label_) {
            document_.note(*label_, "skipped the first column, which labels the rows");
        }
        Pattern board = std::move(matrix_).finish();
        if (blank_ && (is_bare || margin_ > 0) &&
            board.population() == Integer(board.grid().width()) * board.grid().height()) {
            document_.fail(*blank_, "the table has empty cells and no 0, so its size is unclear; "
                                    "write 0 for dead, or remove the empty rows and columns");
        }
        return board;
    }

private:
    /// Whether a spreadsheet left the first or the last cell of `line` empty.
    bool has_empty_end(std::string_view line) const {
        return scan::one_of(layout_.separator, ",;\t") &&
               (line.starts_with(layout_.separator) || line.ends_with(layout_.separator));
    }

    void check_size(std::string_view line) const {
        const std::string size = quoted_excerpt(scan::trim(line));
        if (stated_height(line, layout_) != matrix_.rows()) {
            document_.fail(line, fmt::format("{} looks like the board's size, but {} rows follow; "
                                             "correct it or remove it",
                                             size, matrix_.rows()));
        }
        document_.note(line, fmt::format("skipped {}, which is the board's size", size));
    }

    /// A quick way past `is_caption` for the bulk of a board.
    bool starts_with_cells(std::string_view line) const {
        Fields fields(line, layout_.separator);
        return matrix_.rows() > 0 && is_cell(cell_value(fields.take())) &&
               is_cell(cell_value(fields.take()));
    }

    void skip_caption(std::string_view line) {
        const bool is_comment = is_table_comment(line);
        if (captions_.size() < most_prose_lines) {
            captions_.push_back(line);
        } else if (!is_comment) {
            document_.fail(line, "too much text around the cells; leave only the rows");
        }
        if (is_comment) {
            return;
        }
        if (matrix_.rows() > 0) {
            footer_ = footer_.value_or(line);
        } else {
            labelled_ = layout_.separator != '|' && has_empty_corner(line, layout_.separator);
        }
    }

    void read_row(std::string_view line) {
        if (footer_) {
            document_.fail(*footer_, fmt::format("{} stands between rows of cells; remove it",
                                                 quoted_excerpt(scan::trim(*footer_))));
        }
        if (matrix_.rows() == 0 && layout_.separator != no_separator) {
            const FieldTally tally = tally_fields(line, layout_.separator);
            if (tally.count_up && tally.last_number == 2) {
                document_.fail(line, "this may be a header or a mistyped row, for a cell must be 0 "
                                     "or 1; remove a header (in pandas, header=False)");
            }
        }
        inner_gap_ = gap_;
        Fields fields(line, layout_.separator);
        skip_margin(fields);
        while (!fields.empty()) {
            matrix_.add(fields.take());
        }
        matrix_.end_row(line);
    }

    /// Passes over the labels of rows, and the empty columns to the left of a table.
    void skip_margin(Fields& fields) {
        if (labelled_) {
            skip_label(unquoted(fields.take()));
        }
        for (std::size_t column = 0; matrix_.rows() == 0 || column < margin_; ++column) {
            Fields ahead = fields;
            const std::string_view field = ahead.take();
            if (fields.empty() || !unquoted(field).empty()) {
                if (matrix_.rows() > 0) {
                    document_.fail(
                        first_row_,
                        "row 1 starts with an empty cell; write 0 for dead, or if it is a header, "
                        "save the table without (in pandas, header=False and index=False)");
                }
                first_row_ = field;
                margin_ = column;
                return;
            }
            fields = ahead;
        }
    }

    void skip_label(std::string_view label) {
        if (label.empty()) {
            return;
        }
        const std::int64_t number = scan::to_int64(label).value_or(-1);
        first_label_ = matrix_.rows() == 0 ? number : first_label_;
        if (is_cell(cell_value(label)) && number - matrix_.rows() != first_label_) {
            document_.fail(label, "the first column has no name, and holds neither labels nor row "
                                  "numbers; name it, or remove the header");
        }
        label_ = label_.value_or(label);
    }

    const Document& document_;
    TableLayout layout_;
    MatrixBuilder matrix_;
    std::vector<std::string_view> captions_;
    std::optional<std::string_view> footer_;
    std::optional<std::string_view> gap_;
    std::optional<std::string_view> inner_gap_;
    std::optional<std::string_view> label_;
    std::optional<std::string_view> size_line_;
    std::optional<std::string_view> blank_;
    std::string_view first_row_;
    bool labelled_ = false;
    std::int64_t first_label_ = 0;
    std::size_t margin_ = 0;
};

} // namespace

void find_table(std::string_view text, const PassageVisitor& visit) {
    const auto layout = find_table_layout(text);
    // A lone digit in a page of prose is no board.
    const auto digits = [](char c) { return c == '0' || c == '1'; };
    if (layout && (layout->width > 1 || !scan::has(scan::trim(text), '\n') ||
                   std::ranges::count_if(text, digits) > 1 || scan::mentions(text, "true") ||
                   scan::mentions(text, "false"))) {
        visit({Format::csv, text, text.substr(0, 0)});
    }
}

Pattern read_table(const Document& document, const Passage& passage) {
    const TableLayout layout = find_table_layout(passage.text).value_or(TableLayout{',', 0});
    // Two columns of numbers are also what Life 1.06 looks like without its header.
    const bool could_be_life106 =
        layout.separator == ' ' && layout.width == 2 && !document.options().format;
    constexpr std::string_view hint =
        "if these are the x and y of live cells, set the `format` option to life106";
    TableReader reader(document, layout);
    try {
        for (std::string_view rest = passage.text; !rest.empty();) {
            reader.read_line(scan::take_line(rest));
        }
    } catch (const MemoryError&) {
        throw;
    } catch (const Error& error) {
        throw could_be_life106 ? Error(fmt::format("{}; {}", error.what(), hint)) : error;
    }
    Pattern board = std::move(reader).finish();
    constexpr std::int64_t distinct_pairs = 4;
    if (could_be_life106 && board.grid().height() <= distinct_pairs) {
        document.note(passage.text, fmt::format("read as a matrix; {}", hint));
    }
    return board;
}

} // namespace vivace::detail
