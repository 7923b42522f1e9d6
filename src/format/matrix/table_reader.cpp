/// Matrices as rows of text: CSV and TSV, `numpy.savetxt`, Markdown tables and bare digits.
///
/// The first row that is plainly cells gives the separator and the width. Lines above and below
/// the cells are framing only if they cannot be mistyped rows; all others are read as rows, and so
/// get the error that names their bad cell.

#include <optional>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/matrix/fields.hpp"
#include "format/text/framing.hpp"

namespace vivace::detail {
namespace {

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
    int states = 2;
};

/// The layout under which more than half of `line` is numbers, or with `strict` all of it is cells.
std::optional<TableLayout> layout_of_line(std::string_view line, int states, bool strict) {
    const std::string_view content = scan::trim(line);
    const auto fits = [&](const FieldTally& tally) {
        return tally.fields > 0 &&
               (strict ? tally.cells == tally.fields : 2 * tally.numbers > tally.fields);
    };
    for (const char separator : {';', '\t', '|', ',', ' '}) {
        if (scan::has(content, separator)) {
            if (const FieldTally tally = tally_fields(line, separator, states); fits(tally)) {
                return TableLayout{separator, tally.fields, states};
            }
        }
    }
    if (is_cell(cell_value(content), states)) {
        return TableLayout{scan::has(line, '\t') ? '\t' : ',', 1, states};
    }
    const FieldTally tally = tally_fields(line, no_separator, states);
    return fits(tally) && 2 * tally.cells > tally.fields
               ? std::optional(TableLayout{no_separator, tally.fields, states})
               : std::nullopt;
}

std::optional<TableLayout> find_table_layout(std::string_view text, int states) {
    for (const bool strict : {true, false}) {
        // A line such as `10` or `1 1` may be a size, so it counts only if no plainer row follows.
        std::optional<TableLayout> doubtful;
        std::size_t count = 0;
        for (Lines lines(text);
             const auto whole = count <= most_prose_lines ? lines.next() : std::nullopt;) {
            constexpr std::size_t glance = 4096;
            const std::string_view line = whole->substr(0, glance);
            if (is_empty_row(line) || is_table_comment(line)) {
                continue;
            }
            const auto layout = layout_of_line(line, states, strict);
            if (layout && (layout->width > 2 || !could_be_size(line))) {
                return layout;
            }
            doubtful = doubtful ? doubtful : layout;
            ++count;
        }
        if (doubtful) {
            return doubtful;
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

LineKind kind_in_table(std::string_view line, const TableLayout& layout, bool below_row) {
    if (is_empty_row(line) || is_table_comment(line)) {
        return is_empty_row(line) ? LineKind::blank : LineKind::comment;
    }
    // A quick way out for the bulk of a board.
    constexpr std::size_t longest_numbers = 16;
    if (Fields fields(line, layout.separator); below_row && line.size() > longest_numbers &&
                                               is_cell(cell_value(fields.take()), layout.states) &&
                                               is_cell(cell_value(fields.take()), layout.states)) {
        return LineKind::row;
    }
    const FieldTally tally = tally_fields(line, layout.separator, layout.states);
    if (tally.cells == layout.width && tally.fields == layout.width &&
        (below_row || !has_empty_corner(line, layout.separator))) {
        return LineKind::row;
    }
    if (is_caption(line, layout) || (!below_row && numbers_printed_columns(line, layout))) {
        return LineKind::caption;
    }
    const bool one_slip_from_row = tally.fields == layout.width && tally.cells + 1 >= tally.fields;
    if (one_slip_from_row || (below_row ? numbers_on(line).empty() : !could_be_size(line))) {
        return LineKind::row;
    }
    // Under rows such as `1,0`, the line `10` may have lost its comma.
    const std::string_view digits = scan::trim(line);
    const bool is_count =
        tally.cells < tally.fields && scan::all_digits(digits) &&
        (digits.size() != layout.width || digits.find_first_not_of("01") != scan::npos);
    return is_count ? LineKind::numbers : LineKind::numbers_or_row;
}

LineClassifier table_classifier(const TableLayout& layout) {
    return [layout](std::string_view line, bool below_row) {
        return kind_in_table(line, layout, below_row);
    };
}

/// Kaggle's Life contests have a line for each board, under `id,delta,start_0,start_1,...`.
void refuse_flattened_boards(const Document& document, std::string_view header, char separator) {
    Fields fields(header, separator == no_separator ? ',' : separator);
    bool has_id = false;
    for (int column = 0; column < 2; ++column) { // pandas may put its index first.
        const std::string_view name = unquoted(fields.take());
        has_id = has_id || scan::is(name, "id") || scan::is(name, "delta");
    }
    if (has_id && !fields.empty()) {
        document.fail(header,
                      "each line here is an id or a delta and then a flattened board, as in "
                      "Kaggle's files; drop those columns, and reshape one line into rows");
    }
}

/// Reads rows, less their labels and the empty columns to their left.
class TableReader {
public:
    TableReader(const Document& document, const TableLayout& layout, std::string_view header,
                const StatedRule& stated)
        : document_(document), separator_(layout.separator), matrix_(document, Format::csv, stated),
          labelled_(
              !header.empty() && separator_ != '|' &&
              (has_empty_corner(header, separator_) || numbers_printed_columns(header, layout))) {}

    void read_row(std::string_view line) {
        if (matrix_.rows() == 0 && separator_ != no_separator) {
            const FieldTally tally = tally_fields(line, separator_);
            if (tally.count_up && tally.last_number >= 2 &&
                tally.last_number < document_.states()) {
                document_.note(line, "took this for a row of states; if it is a header, remove it");
            } else if (tally.count_up && tally.last_number == 2) {
                document_.fail(line, "this may be a header or a mistyped row, for a cell must be 0 "
                                     "or 1; remove a header (in pandas, header=False)");
            }
        }
        Fields fields(line, separator_);
        if (labelled_) {
            skip_label(unquoted(fields.take()));
        }
        skip_margin(fields);
        while (!fields.empty()) {
            matrix_.add(fields.take());
        }
        matrix_.end_row(line);
    }

    bool has_margin() const { return margin_ > 0; }

    Loaded finish() && {
        if (matrix_.rows() == 0) {
            document_.fail(document_.text(), "there is no row of cells here, only text");
        }
        if (label_) {
            document_.note(*label_, "skipped the first column, which labels the rows");
        }
        return std::move(matrix_).finish();
    }

private:
    void skip_margin(Fields& fields) {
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
    char separator_;
    MatrixBuilder matrix_;
    bool labelled_;
    std::optional<std::string_view> label_;
    std::int64_t first_label_ = 0;
    std::string_view first_row_;
    std::size_t margin_ = 0;
};

Loaded read_framed_table(const Document& document, std::string_view text, const TableLayout& layout,
                         const StatedRule& stated) {
    const Frame frame(document, text, table_classifier(layout));
    refuse_flattened_boards(document, frame.header(), layout.separator);
    TableReader reader(document, layout, frame.header(), stated);
    std::optional<std::string_view> empty_end; // A spreadsheet left its first or last cell empty.
    std::optional<std::string_view> comment;
    bool is_bare = true;
    frame.for_each_line([&](std::string_view line, LineKind kind) {
        if (!empty_end && scan::one_of(layout.separator, ",;\t") &&
            (line.starts_with(layout.separator) || line.ends_with(layout.separator))) {
            empty_end = line;
        }
        document.leave_out(kind == LineKind::comment ? line : "");
        comment = kind == LineKind::comment && !comment ? line : comment;
        is_bare = is_bare && kind != LineKind::caption && kind != LineKind::comment;
        if (kind == LineKind::row) {
            reader.read_row(line);
        }
    });
    const bool may_hide_cells = empty_end && (is_bare || reader.has_margin());
    Loaded board = std::move(reader).finish();
    const Grid& grid = board.pattern.grid();
    if (may_hide_cells && board.pattern.population() == Integer(grid.width()) * grid.height()) {
        document.fail(*empty_end, "the table has empty cells and no 0, so its size is unclear; "
                                  "write 0 for dead, or remove the empty rows and columns");
    }
    if (frame.has_size()) {
        frame.stated_width(grid.height(), grid.width(), grid.width());
    }
    frame.note_framing();
    if (comment) {
        document.note(*comment,
                      fmt::format("skipped {}, which is a comment", quoted_excerpt(*comment)));
    }
    if (frame.gaps() > 0) {
        document.note(frame.first_gap(), "skipped an empty row; a row of dead cells is all 0");
    }
    return board;
}

} // namespace

void find_table(std::string_view text, int states, const PassageVisitor& visit) {
    for_each_text_of_rows(text, [&](std::string_view rows) {
        const auto layout = find_table_layout(rows, states);
        // A lone digit in a page of prose is no board.
        const auto digits = [&](char c) { return scan::digit(c) && c - '0' < states; };
        if (layout && (layout->width > 1 || !scan::has(scan::trim(rows), '\n') ||
                       std::ranges::count_if(rows, digits) > 1 || scan::mentions(rows, "true") ||
                       scan::mentions(rows, "false"))) {
            find_frames(rows, Format::csv, table_classifier(*layout), /*by_gaps=*/true, visit);
        }
    });
}

Loaded read_table(const Document& document, const Passage& passage) {
    const StatedRule stated = read_stated_rule(document, passage.rule);
    const TableLayout layout =
        find_table_layout(passage.text, stated.states).value_or(TableLayout{',', 0, stated.states});
    const bool could_be_positions =
        layout.separator != no_separator && layout.width == 2 && !document.options().format;
    Loaded board = with_hint_of_positions(could_be_positions, [&] {
        return read_framed_table(document, passage.text, layout, stated);
    });
    constexpr std::int64_t distinct_pairs = 4;
    if (could_be_positions && layout.separator == ' ' &&
        board.pattern.grid().height() <= distinct_pairs) {
        document.note(passage.text, fmt::format("read as a matrix; {}", positions_hint));
    }
    return board;
}

} // namespace vivace::detail
