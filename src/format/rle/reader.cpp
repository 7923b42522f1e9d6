/// Reads RLE: the `#` lines, the header, and where the cells go.

#include <optional>
#include <utility>

#include <fmt/core.h>

#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/body.hpp"
#include "format/rle/header.hpp"
#include "format/text/golly.hpp"

namespace vivace::detail {
namespace {

/// What the lines above the header say.
struct RlePreamble {
    Comments comments;
    std::optional<std::pair<Integer, Integer>> position;
    /// Whether another comment has followed that. Golly then heeds no second one.
    bool is_position_final = false;
    Integer generation;
    std::string_view rule;
    /// The first line that is no comment.
    std::string_view prose;
};

Integer read_xrle_number(const Document& document, std::string_view text) {
    if (!scan::whole_number(text)) {
        document.fail(text, fmt::format("{} is no whole number; the line should read like '#CXRLE "
                                        "Pos=-3,5 Gen=100'",
                                        quoted_excerpt(text)));
    }
    scan::take_char(text, '+');
    return document.at(text, [&] { return parse_stored_integer(text); });
}

void read_xrle_line(const Document& document, std::string_view line, RlePreamble& preamble) {
    const auto take_number = [&](char separator) {
        line = scan::trim_left(line);
        scan::take_char(line, separator);
        line = scan::trim_left(line);
        return read_xrle_number(
            document, scan::take_while(line, [](char c) { return !scan::space(c) && c != ','; }));
    };
    while (!(line = scan::trim_left(line)).empty() && line[0] != '#') {
        if (scan::take_prefix(line, "pos")) {
            const Integer x = take_number('=');
            const Integer y = take_number(',');
            if (!preamble.is_position_final) {
                preamble.position.emplace(x, y);
            }
        } else if (scan::take_prefix(line, "gen")) {
            preamble.generation = take_number('=');
            if (preamble.generation < 0 ||
                (line.size() > 1 && scan::digit(line[1]) && line[0] == ',')) {
                document.fail(line, "the generation must be plain digits, as in 'Gen=1000'");
            }
        } else if (!scan::take_char(line, ',')) {
            scan::take_word(line);
        }
    }
}

bool is_offset_line(std::string_view line) {
    const std::string_view x = scan::take_word(line);
    return scan::whole_number(x) && scan::whole_number(scan::trim(line));
}

/// `line` follows a `#`.
void read_hash_line(const Document& document, std::string_view line, RlePreamble& preamble) {
    if (scan::take_prefix(line, "cxrle")) {
        read_xrle_line(document, line, preamble);
        return;
    }
    preamble.is_position_final = preamble.position.has_value();
    if (scan::take_prefix(line, "rule")) {
        scan::take_while(line, [](char c) { return scan::one_of(c, "s:= "); });
        preamble.rule = scan::trim(line);
        return;
    }
    const bool tagged = line.size() == 1 || (line.size() > 1 && scan::space(line[1]));
    const char tag = tagged ? scan::folded(line[0]) : '\0';
    const std::string_view text = line.substr(scan::one_of(tag, "cdnopr") ? 1 : 0);
    if ((tag == 'p' || tag == 'r') && is_offset_line(text)) {
        // Where old programs put the pattern on the screen. Golly ignores it too.
        preamble.comments.add(document, line, "#");
        return;
    }
    if (tag == 'r') {
        preamble.rule = scan::trim(text);
    } else if ((tag == 'n' || tag == 'o') && !scan::trim_left(text).empty()) {
        preamble.comments.add(document, text, tag == 'n' ? "Name: " : "Author: ");
    } else {
        preamble.comments.add(document, text);
    }
}

RlePreamble read_rle_preamble(const Document& document, std::string_view text) {
    RlePreamble preamble;
    while (!(text = scan::trim_left(text)).empty()) {
        std::string_view line = scan::take_line(text);
        if (scan::take_char(line, '#')) {
            read_hash_line(document, line, preamble);
        } else {
            document.leave_out(line);
            preamble.prose = preamble.prose.empty() ? line : preamble.prose;
        }
    }
    return preamble;
}

/// Text above a body with no header may be the header, mistyped. Its rule must not be lost.
void check_skipped_prose(const Document& document, std::string_view text) {
    while (!(text = scan::trim_left(text)).empty()) {
        const std::string_view line = scan::take_line(text);
        if (line[0] != '#' && (scan::mentions(line, "rule") || scan::mentions(line, "/s"))) {
            document.fail(line, fmt::format("{} is no RLE header; write it as 'x = 3, y = 3, rule "
                                            "= B3/S23', or remove it",
                                            quoted_excerpt(line)));
        }
    }
}

/// The width of the first row of a two-state body; nothing if `body` does not start as one.
std::optional<std::int64_t> first_row_width(std::string_view body) {
    constexpr std::size_t most_digits = 9;
    std::int64_t width = 0;
    while (true) {
        const std::string_view count = scan::take_while(body, scan::digit);
        const char tag = scan::first(scan::take(body, 1));
        if (count.starts_with('0') || count.size() > most_digits || !scan::one_of(tag, "bo$!")) {
            return std::nullopt;
        }
        if (tag == '$' || tag == '!') {
            return width > 0 ? std::optional(width) : std::nullopt;
        }
        width += scan::to_int64(count).value_or(1);
    }
}

bool is_canonical_rule(std::string_view text) {
    try {
        const RuleAndGrid parsed = parse_rule_and_grid(text);
        return to_string(parsed.rule, parsed.grid.value_or(Grid())) == text;
    } catch (const Error&) {
        return false;
    }
}

/// With the line end dropped, `B3/S232o$...` has the rule B3/S23 or B3/S2. Only a reading whose
/// first row fits the header's width is believed, and only if it is the only one.
void split_rule_from_body(const Document& document, RleHeader& header) {
    std::vector<std::size_t> readings;
    const std::size_t last = std::min(header.rule.find_first_of("$!"), header.rule.size());
    for (std::size_t length = 1; length < last && header.width; ++length) {
        const auto width = first_row_width(header.rule.substr(length));
        if (width && *width <= *header.width && is_canonical_rule(header.rule.substr(0, length))) {
            readings.push_back(length);
        }
    }
    if (readings.size() != 1) {
        document.fail(header.text, "the header runs into the cells, so its end is unclear; put a "
                                   "line break between them");
    }
    header.text = scan::between(header.text, header.rule.substr(readings[0]));
    header.rule = header.rule.substr(0, readings[0]);
}

bool lies_inside(const Rect& box, const Grid& grid) {
    return (!grid.has_width() || (box.x >= 0 && box.x + box.width <= grid.width())) &&
           (!grid.has_height() || (box.y >= 0 && box.y + box.height <= grid.height()));
}

/// With no stated position, Golly centres the header's rectangle on a bounded grid, or failing
/// that starts at the corner. Where a wrong header would push cells off, they are centred instead.
Cells placed_by_header(const Cells& cells, const RleHeader& header, const Grid& grid) {
    const auto box = grid.is_unbounded() ? std::nullopt : cells.bounds();
    if (!box) {
        return cells;
    }
    const Point origin = golly_origin(grid);
    const Rect stated{0, 0, header.width.value_or(0), header.height.value_or(0)};
    Integer dx = 0;
    Integer dy = 0;
    if (stated.width > 0 && stated.height > 0 && lies_inside(stated, grid)) {
        dx = origin.x - (stated.width / 2);
        dy = origin.y - (stated.height / 2);
    }
    if (!lies_inside({box->x + dx, box->y + dy, box->width, box->height}, grid)) {
        const bool fits = lies_inside({0, 0, box->width, box->height}, grid);
        dx = (fits ? origin.x - (box->width / 2) : 0) - box->x;
        dy = (fits ? origin.y - (box->height / 2) : 0) - box->y;
    }
    return cells.translated(dx, dy);
}

/// The final `!` may be left out, but then nothing else may suggest that more is missing.
void check_not_cut_off(const Document& document, const RleBody& body, const RleHeader& header,
                       std::string_view end) {
    if (body.has_loose_count()) {
        document.fail(end, "the cells end with a count and no tag; the file seems to be cut off");
    }
    if (body.rows() < header.height.value_or(0)) {
        document.fail(end, fmt::format("the cells end after {} of {} rows with no '!'; the file "
                                       "seems to be cut off (add the '!' to read it as it is)",
                                       body.rows(), *header.height));
    }
    if (!body.stand_in().empty()) {
        document.fail_unexpected(body.stand_in(), "among cells that no '!' ends; add the '!'");
    }
    document.note(end, "no '!' ends the cells; check that they were not cut off");
}

/// A header that is too small is common enough, but it may also be the only sign of a lost `$`, or
/// of a word such as `wow!` taken for cells.
void check_width(const Document& document, const RleBody& body, const RleHeader& header) {
    const bool too_wide = header.width.value_or(0) > 0 && body.columns() > *header.width;
    if (const std::string_view letter = body.stand_in(); !letter.empty()) {
        if (too_wide && !scan::one_of(letter[0], "xyXY")) {
            document.fail_unexpected(letter,
                                     "among the cells; end them with a '!' before any text");
        }
        document.note(letter, fmt::format("read '{}' as a live cell", letter));
    }
    if (too_wide) {
        document.note(header.text,
                      fmt::format("the rows are up to {} cells wide, not {}; all were read",
                                  body.columns(), *header.width));
    }
}

/// Only LifeViewer runs the scripts in `[[ ]]`, and one with PASTE is another pattern there.
void refuse_pasting_script(const Document& document, std::string_view text) {
    while (scan::take(text, text.find("[[")), !text.empty() && !document.options().format) {
        for (std::string_view script = scan::take(text, text.find("]]")); !script.empty();) {
            if (const std::string_view word = scan::take_word(script); word == "PASTE") {
                document.fail(word,
                              "this LifeViewer script pastes more cells, which only "
                              "LifeViewer does; to read the cells without them, remove it, or "
                              "set the `format` option to rle");
            }
        }
    }
}

/// Parts the preamble from the header, which `text` then starts with, and the header from the body.
RleHeader take_rle_header(const Document& document, std::string_view& preamble,
                          std::string_view& text) {
    while ((text = scan::trim_left(text)).starts_with('#')) {
        scan::take_line(text);
    }
    preamble = scan::between(preamble, text);
    std::optional<RleHeader> header = parse_rle_header(text);
    if (!header) {
        // Where lines were joined, the header ends up in the last comment.
        const std::string_view whole(preamble.data(), preamble.size() + text.size());
        const std::string_view above = scan::trim_right(preamble);
        header = find_rle_header(above.substr(above.rfind('\n') + 1), whole);
        if (!header) {
            check_skipped_prose(document, preamble);
            return {.text = text.substr(0, 0)};
        }
        preamble = scan::between(whole, header->text);
        text = whole.substr(preamble.size());
    }
    if (!header->unknown_key.empty()) {
        document.fail(header->unknown_key,
                      fmt::format("unknown key {} in the header, which takes x, y and rule",
                                  quoted_excerpt(header->unknown_key)));
    }
    if (header->runs_into_body) {
        split_rule_from_body(document, *header);
    }
    text.remove_prefix(header->text.size());
    return *header;
}

} // namespace

Loaded read_rle(const Document& document, const Passage& passage) {
    std::string_view above = passage.preamble;
    std::string_view text = passage.text;
    const RleHeader header = take_rle_header(document, above, text);
    RlePreamble preamble = read_rle_preamble(document, above);
    if (header.text.empty() && scan::trim_left(text).empty()) {
        document.fail(text, "there are only comments here; the file seems to be cut off");
    }
    if (header.text.empty() && !preamble.prose.empty()) {
        document.note(preamble.prose,
                      fmt::format("skipped {} above the cells", quoted_excerpt(preamble.prose)));
    }
    const std::string_view rule = header.rule.empty() ? preamble.rule : header.rule;
    const StatedRule stated = read_stated_rule(document, rule.empty() ? passage.rule : rule);

    RleBody body(document, RleDialect::golly, stated.states, preamble.comments);
    std::string_view after = body.read(text);
    if (!body.has_ended()) {
        check_not_cut_off(document, body, header, after);
    }
    check_width(document, body, header);
    // On a grid, the header often gives the grid's size.
    if (stated.grid.is_unbounded() && body.rows() > 0 && body.rows() < header.height.value_or(0)) {
        document.note(header.text,
                      fmt::format("there are {} rows, not {}; check that no line was lost",
                                  body.rows(), *header.height));
    }
    refuse_pasting_script(document, above);
    refuse_pasting_script(document, after);
    while (after = scan::trim_left(after), scan::take_prefix(after, "#c")) {
        preamble.comments.add(document, scan::take_line(after));
    }
    if (after.starts_with("CB ")) { // An old editor's last line, in some of Golly's own files.
        preamble.comments.add(document, scan::take_line(after));
    }
    document.leave_out(after);

    const std::string_view marks = body.stand_in();
    Cells cells = std::move(body).finish();
    const Point origin = golly_origin(stated.grid);
    cells = preamble.position ? cells.translated(preamble.position->first + origin.x,
                                                 preamble.position->second + origin.y)
                              : placed_by_header(cells, header, stated.grid);
    Loaded loaded = make_pattern(document, header.text, stated, std::move(cells),
                                 std::move(preamble.comments), preamble.generation);
    if (!marks.empty()) {
        loaded.left_out.push_back(fmt::format("its '{}' marks", marks));
    }
    return loaded;
}

} // namespace vivace::detail
