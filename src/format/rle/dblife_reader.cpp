/// David Bell's dblife: plaintext whose `.` and `O` may have counts, below a command such as
/// `5k100h@!` that moves its cursor. As in Golly, the command moves nothing, and takes a row.

#include <utility>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/body.hpp"
#include "format/text/golly.hpp"
#include "format/text/remarks.hpp"

namespace vivace::detail {
namespace {

bool is_dblife_command(std::string_view line) {
    return line.ends_with("@!") && line.find_first_not_of("0123456789hjkl") == line.size() - 2;
}

/// What is left of `line` after its cells.
std::string_view past_dblife_cells(std::string_view line) {
    for (std::string_view rest = line; !rest.starts_with('0'); line = rest) {
        scan::take_while(rest, scan::digit);
        if (!scan::take_char(rest, '.') && !scan::take_char(rest, 'O')) {
            break;
        }
    }
    return line;
}

} // namespace

void find_dblife(std::string_view text, int /*states*/, const PassageVisitor& visit) {
    const std::string_view start = scan::trim_left(text);
    if (!start.starts_with('!') && !is_dblife_command(scan::trim(scan::first_line(start)))) {
        return;
    }
    // With no command it takes counts and O, since in a picture a digit may be a cell.
    bool has_counts = false;
    bool has_live = false;
    for (std::string_view rest = start; !rest.empty();) {
        const std::string_view line = scan::trim(scan::take_line(rest));
        if (is_dblife_command(line)) {
            has_counts = has_live = true;
            break;
        }
        if (!line.starts_with('!')) {
            if (!past_dblife_cells(line).empty()) {
                return;
            }
            has_counts = has_counts || std::ranges::any_of(line, scan::digit);
            has_live = has_live || scan::has(line, 'O');
        }
    }
    if (has_counts && has_live) {
        visit({Format::dblife, start, scan::between(text, start)});
    }
}

Loaded read_dblife(const Document& document, const Passage& passage) {
    const StatedRule stated = read_stated_rule(document, passage.rule);
    Comments comments;
    RleBody body(document, RleDialect::golly, 2, comments);
    for (std::string_view rest = passage.text; !rest.empty();) {
        const std::string_view line = scan::trim(scan::take_line(rest));
        if (line.starts_with('!')) {
            comments.add(document, line.substr(1));
            continue;
        }
        if (is_dblife_command(line) && body.columns() == 0) {
            document.leave_out(line);
        } else if (const std::string_view other = past_dblife_cells(line); other.empty()) {
            body.read(line);
        } else {
            document.fail_unexpected(other, "in a dblife row, which takes . and O, each with a "
                                            "count or none");
        }
        body.read("$");
    }
    Cells cells = std::move(body).finish();
    Loaded loaded =
        make_pattern(document, passage.text, stated, std::move(cells), std::move(comments));
    take_setting_remarks(loaded.pattern);
    return loaded;
}

} // namespace vivace::detail
