/// Matrices as rows of text: CSV and TSV, `numpy.savetxt`, Markdown tables and bare digits.
///
/// Three questions are settled in turn, and none is opened again:
///
///  1. What parts the cells, and how many make a row? The line that is most plainly a row says.
///  2. Which lines are rows? All but those that cannot be mistyped rows, so that a slip gets the
///     error that names its cell, and is never skipped.
///  3. Which columns are cells? All but the labels that the header leaves room for, and the empty
///     ones left of the first row.

#include <optional>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/matrix/fields.hpp"
#include "format/text/framing.hpp"
#include "format/text/remarks.hpp"

namespace vivace::detail {
namespace {

/// Blank, bare separators, or the rule under a Markdown table's header.
bool is_empty_row(std::string_view line) {
    return line.find_first_not_of(scan::has(line, '|') ? " |-:" : " \t,;\"") == scan::npos;
}

bool is_table_comment(std::string_view line) {
    return scan::trim_left(line).starts_with("# ") || scan::trim(line) == "#";
}

// 1. The separator and the width.

/// How plainly a line is a row. One such as `10` or `1 1` may also be a size.
enum class Evidence : std::uint8_t { none, numbers_or_size, numbers, cells_or_size, cells };

struct TableLayout {
    int states = 2;
    char separator = ',';
    std::size_t width = 0;
    Evidence evidence = Evidence::none;

    /// Takes the layout of `line`, parted by `mark`, if that is plainer than any so far.
    void consider(std::string_view line, char mark) {
        using enum Evidence;
        const FieldTally tally = tally_fields(line, mark, states);
        const bool is_size = tally.fields <= 2 && could_be_size(line);
        Evidence found = none;
        if (tally.fields > 0 && tally.cells == tally.fields) {
            found = is_size ? cells_or_size : cells;
        } else if (2 * (mark == no_separator ? tally.cells : tally.numbers) > tally.fields) {
            found = is_size ? numbers_or_size : numbers;
        }
        if (found > evidence) {
            *this = {states, mark, tally.fields, found};
        }
    }
};

TableLayout find_table_layout(std::string_view text, int states) {
    constexpr std::size_t glance = 4096;
    TableLayout layout{states};
    Lines lines(text);
    for (std::size_t seen = 0; seen <= most_prose_lines && layout.evidence != Evidence::cells;) {
        const auto whole = lines.next();
        if (!whole) {
            break;
        }
        if (const auto line = whole->substr(0, glance);
            !is_empty_row(line) && !is_table_comment(line)) {
            ++seen;
            for (const char mark : {';', '\t', '|', ',', ' '}) {
                if (scan::has(scan::trim(line), mark)) {
                    layout.consider(line, mark);
                }
            }
            if (is_cell(cell_value(line), states)) {
                layout.consider(line, scan::has(line, '\t') ? '\t' : ',');
            }
            layout.consider(line, no_separator);
        }
    }
    return layout;
}

// 2. The rows.

bool has_empty_corner(std::string_view line, char separator) {
    return unquoted(Fields(line, separator).take()).empty();
}

/// Whether `line` is the header of a printed pandas table, which leaves room for row numbers.
bool numbers_printed_columns(std::string_view line, const TableLayout& layout) {
    const FieldTally tally = tally_fields(line, ' ');
    return layout.separator == ' ' && line.starts_with("  ") && tally.count_up &&
           tally.fields > 1 && tally.fields + 1 == layout.width;
}

/// Whether `line` is a title, a header or a footer, and cannot be a mistyped row of cells.
bool is_caption(std::string_view line, const TableLayout& layout) {
    const char separator = layout.separator == no_separator ? ',' : layout.separator;
    const FieldTally tally = tally_fields(line, separator);
    if (tally.words == 0) {
        // `0,1,2` is one slip away from a row, but `0,1,2,3` and `,0,1,2` are two.
        return tally.count_up && tally.last_number >= (has_empty_corner(line, separator) ? 2 : 3);
    }
    if (tally.fields == 1) { // `End`, but not `x10`.
        const auto cells = std::ranges::count_if(line, [](char c) { return c == '0' || c == '1'; });
        const auto letters = std::ranges::count_if(line, scan::letter);
        return letters > cells || letters >= 4;
    }
    if (tally.cells == 0) { // `a,b,c`, but not `x,x,x`.
        return !tally.all_alike && (2 * tally.words > tally.fields || tally.fields != layout.width);
    }
    // `Generation,1` above a wider board, but not `abc,1,0`.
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
    const bool has_width = tally.fields == layout.width;
    if (has_width && tally.cells == tally.fields &&
        (below_row || !has_empty_corner(line, layout.separator))) {
        return LineKind::row;
    }
    if (is_caption(line, layout) || (!below_row && numbers_printed_columns(line, layout))) {
        return LineKind::caption;
    }
    const bool is_one_slip_away = has_width && tally.cells + 1 >= tally.fields;
    if (is_one_slip_away || (below_row ? numbers_on(line).empty() : !could_be_size(line))) {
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
    return [layout](auto line, bool below_row) { return kind_in_table(line, layout, below_row); };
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

/// pandas calls its columns `0,1,2`.
void check_not_header(const Document& document, std::string_view row, const TableLayout& layout) {
    const FieldTally tally = tally_fields(row, layout.separator);
    if (layout.separator == no_separator || !tally.count_up || tally.last_number < 2) {
        return;
    }
    if (tally.last_number >= layout.states) {
        document.fail(row, "this may be a header or a mistyped row, for a cell must be 0 or 1; "
                           "remove a header (in pandas, header=False)");
    }
    document.note(row, "took this for a row of states; if it is a header, remove it");
}

// 3. The columns.

/// Those left of the cells.
class Margin {
public:
    Margin(std::string_view header, std::string_view first_row, const TableLayout& layout)
        : first_row_(first_row), has_labels_(!header.empty() && layout.separator != '|' &&
                                             (has_empty_corner(header, layout.separator) ||
                                              numbers_printed_columns(header, layout))) {
        Fields fields(first_row, layout.separator);
        first_label_ = has_labels_ ? unquoted(fields.take()) : "";
        while (!fields.empty() && unquoted(fields.take()).empty()) {
            ++empty_columns_;
        }
    }

    std::string_view first_label() const { return first_label_; }
    bool has_empty_columns() const { return empty_columns_ > 0; }

    /// Takes them from the fields of row `y`.
    void skip(const Document& document, Fields& fields, std::int64_t y) const {
        if (const auto label = has_labels_ ? unquoted(fields.take()) : "";
            is_cell(cell_value(label)) &&
            scan::to_int64(label).value_or(-1) - y != scan::to_int64(first_label_).value_or(-1)) {
            document.fail(label, "the first column has no name, and holds neither labels nor row "
                                 "numbers; name it, or remove the header");
        }
        for (std::size_t column = 0; column < empty_columns_; ++column) {
            if (fields.empty() || !unquoted(fields.take()).empty()) {
                document.fail(first_row_, "row 1 starts with an empty cell; write 0 for dead, or "
                                          "if it is a header, save the table without (in pandas, "
                                          "header=False and index=False)");
            }
        }
    }

private:
    std::string_view first_row_;
    bool has_labels_;
    std::string_view first_label_;
    std::size_t empty_columns_ = 0;
};

Loaded read_framed_table(const Document& document, std::string_view text, const TableLayout& layout,
                         const StatedRule& stated) {
    const Frame frame(document, text, table_classifier(layout));
    refuse_flattened_boards(document, frame.header(), layout.separator);
    MatrixBuilder matrix(document, Format::csv, stated);
    std::optional<Margin> margin;
    std::optional<std::string_view> empty_end; // A spreadsheet left its first or last cell empty.
    std::optional<std::string_view> comment;
    bool is_bare = true;
    frame.for_each_line([&](std::string_view line, LineKind kind) {
        if (!empty_end && scan::one_of(layout.separator, ",;\t") &&
            (line.starts_with(layout.separator) || line.ends_with(layout.separator))) {
            empty_end = line;
        }
        is_bare = is_bare && kind != LineKind::caption && kind != LineKind::comment;
        if (kind == LineKind::comment) {
            comment = !comment && find_rule_remark(line).empty() ? line : comment;
            document.leave_out(line);
        } else if (kind == LineKind::row) {
            if (!margin) {
                check_not_header(document, line, layout);
                margin.emplace(frame.header(), line, layout);
            }
            Fields fields(line, layout.separator);
            for (margin->skip(document, fields, matrix.rows()); !fields.empty();) {
                matrix.add(fields.take());
            }
            matrix.end_row(line);
        }
    });
    if (!margin) {
        document.fail(document.text(), "there is no row of cells here, only text");
    }
    Loaded board = std::move(matrix).finish();
    const Grid& grid = board.pattern.grid();
    if (empty_end && (is_bare || margin->has_empty_columns()) &&
        board.pattern.population() == Integer(grid.width()) * grid.height()) {
        document.fail(*empty_end, "the table has empty cells and no 0, so its size is unclear; "
                                  "write 0 for dead, or remove the empty rows and columns");
    }
    if (frame.has_size()) {
        frame.stated_width(grid.height(), grid.width(), grid.width());
    }
    if (!margin->first_label().empty()) {
        document.note(margin->first_label(), "skipped the first column, which labels the rows");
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
        const TableLayout layout = find_table_layout(rows, states);
        // A lone digit in a page of prose is no board.
        const auto digits = [&](char c) { return scan::digit(c) && c - '0' < states; };
        if (layout.width > 1 ||
            (layout.width == 1 &&
             (!scan::has(scan::trim(rows), '\n') || std::ranges::count_if(rows, digits) > 1 ||
              scan::mentions(rows, "true") || scan::mentions(rows, "false")))) {
            find_frames(rows, Format::csv, table_classifier(layout), /*by_gaps=*/true, visit);
        }
    });
}

Loaded read_table(const Document& document, const Passage& passage) {
    const StatedRule stated = read_stated_rule(document, passage.rule);
    const TableLayout layout = find_table_layout(passage.text, stated.states);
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
