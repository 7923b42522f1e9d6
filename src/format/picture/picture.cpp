/// Plaintext (`.cells`) and pictures typed by hand: a character to a cell, and `!` comments.

#include <array>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

// Tables, since a branch on each cell of a soup would be mispredicted half the time.
constexpr scan::CharacterSet draws_live_cell("Oo*Xx#@");
constexpr scan::CharacterSet draws_dead_cell(".-_");
constexpr scan::CharacterSet belongs_in_row("Oo*Xx#@.-_ \t");

enum class PictureLine : std::uint8_t { blank, comment, row, mistyped_row, prose };

/// Whether text follows cells, as in `OOO <- glider`. Prose may start with `*` or `...`.
bool starts_with_picture_row(std::string_view line) {
    const std::string_view word = scan::first_word(line);
    return word.find_first_not_of(".O*") == scan::npos &&
           (scan::has(word, 'O') ||
            (scan::has(word, '*') && (scan::has(word, '.') || word.size() > 1)));
}

PictureLine classify_picture_line(std::string_view line) {
    line = scan::trim(line);
    if (line.empty() || line[0] == '!') {
        return line.empty() ? PictureLine::blank : PictureLine::comment;
    }
    if (std::ranges::all_of(line, belongs_in_row)) {
        return PictureLine::row;
    }
    std::size_t cells = 0;
    std::size_t others = 0;
    std::size_t letters = 0;
    for (const char c : line) {
        cells += draws_live_cell(c) || draws_dead_cell(c) ? 1 : 0;
        others += belongs_in_row(c) ? 0 : 1;
        letters += !belongs_in_row(c) && scan::letter(c) ? 1 : 0;
    }
    const bool wordy = letters >= 2 && others > cells;
    if (line[0] == '#' && (wordy || (line.size() > 1 && scan::one_of(line[1], "CND")))) {
        return PictureLine::comment;
    }
    return wordy && !starts_with_picture_row(line) ? PictureLine::prose : PictureLine::mistyped_row;
}

/// Whether the cells of a row have one space between each two: `. O . O`.
bool is_spaced_out(std::string_view row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (scan::space(row[i]) != (i % 2 == 1)) {
            return false;
        }
    }
    return true;
}

/// How the rows of a picture use their characters, which can only be told from all of them.
class PictureStyle {
public:
    void add(std::string_view line) {
        const std::string_view row = scan::trim(line);
        const std::size_t indent = scan::between(line, row).size();
        // A paste often loses the indentation of its first line.
        if (++rows_ > 1 || indent > 0) {
            uneven_indent_ = indent_ && indent != *indent_ ? row : uneven_indent_;
            indent_ = indent_.value_or(indent);
        }
        least_indent_ = std::min(least_indent_, indent);
        even_lengths_ = even_lengths_ && (rows_ == 1 || row.size() == length_);
        length_ = row.size();
        spaced_out_ = spaced_out_ && is_spaced_out(row);
        for (const char& c : row) {
            if (std::exchange(seen_[static_cast<unsigned char>(c)], true)) {
                continue;
            }
            has_dead_ = has_dead_ || draws_dead_cell(c);
            gap_ = scan::space(c) ? row : gap_;
            if (draws_live_cell(c) && scan::folded(c) != live_) {
                second_live_ = live_ == '\0' ? second_live_ : std::string_view(&c, 1);
                live_ = scan::folded(c);
            }
        }
    }

    void check(const Document& document) const {
        if (!has_dead_ && !second_live_.empty()) {
            document.fail(second_live_, "the picture has two kinds of mark and no dots, so it is "
                                        "unclear which is alive; draw dead cells as '.'");
        }
        if (has_dead_ && !gap_.empty() && !spaced_out_) {
            document.fail(gap_, "a space inside a row whose dead cells are dots; remove it, or "
                                "make it a '.'");
        }
        if (has_dead_ && !uneven_indent_.empty() && !even_lengths_) {
            document.fail(uneven_indent_, "this row is indented differently from those above, so "
                                          "its place is unclear; draw dead cells as '.'");
        }
    }

    /// With no other mark for dead cells, spaces are dead cells.
    std::string_view cells_of(std::string_view line) const {
        return has_dead_ ? scan::trim(line) : line.substr(least_indent_);
    }
    bool is_cell(char c) const { return !has_dead_ || c > ' '; }

private:
    std::size_t rows_ = 0;
    std::size_t length_ = 0;
    std::size_t least_indent_ = std::numeric_limits<std::size_t>::max();
    std::optional<std::size_t> indent_;
    bool even_lengths_ = true;
    bool spaced_out_ = true;
    bool has_dead_ = false;
    std::array<bool, 256> seen_{};
    char live_ = '\0';
    // Each of these is a place that shows the trait, or empty.
    std::string_view uneven_indent_;
    std::string_view gap_;
    std::string_view second_live_;
};

/// Checks every line, keeps the comments, and learns the style.
PictureStyle survey_picture(const Document& document, std::string_view text,
                            std::vector<std::string>& comments) {
    PictureStyle style;
    bool has_rows = false;
    std::string_view first_prose;
    std::string_view prose_below;
    while (!text.empty()) {
        const std::string_view line = scan::take_line(text);
        std::string_view content = scan::trim(line);
        switch (classify_picture_line(line)) {
        case PictureLine::blank:
            break;
        case PictureLine::comment:
            scan::take(content, content.starts_with("#C ") ? 2 : 1);
            document.add_comment(comments, content);
            if (scan::begins(scan::trim_left(content), "rule")) {
                document.note(content, "plaintext holds no rule, so this comment sets none; "
                                       "the `rule` option does");
            }
            break;
        case PictureLine::prose:
            first_prose = first_prose.empty() ? content : first_prose;
            prose_below = has_rows ? content : prose_below;
            break;
        case PictureLine::mistyped_row:
            scan::take_while(content, belongs_in_row);
            document.fail_unexpected(content, "in a row of cells, which takes . for dead and O for "
                                              "alive");
        case PictureLine::row:
            if (!prose_below.empty()) {
                document.fail(prose_below, "text between rows of cells; start a comment with '!'");
            }
            has_rows = true;
            style.add(line);
        }
    }
    if (!first_prose.empty() && !has_rows) {
        document.fail(first_prose, "text where rows of cells should be; they take . and O");
    }
    if (!first_prose.empty()) {
        document.note(first_prose, fmt::format("skipped {}, which is no row of cells",
                                               quoted_excerpt(first_prose)));
    }
    style.check(document);
    return style;
}

void add_picture_row(CellsBuilder& builder, std::int64_t y, std::string_view row,
                     const PictureStyle& style) {
    for (std::int64_t x = 0; !row.empty(); x += word_bits) {
        Word word = 0;
        for (std::int64_t bit = 0; bit < word_bits && !row.empty(); row.remove_prefix(1)) {
            word |= (draws_live_cell(row[0]) ? Word{1} : 0) << bit;
            bit += style.is_cell(row[0]) ? 1 : 0;
        }
        if (word != 0) {
            builder.add_word(x, y, word);
        }
    }
}

/// Whether enough of `text` is rows, by the evidence of its first lines.
bool looks_like_picture(std::string_view text) {
    if (scan::trim_left(text).starts_with('!')) {
        return true;
    }
    constexpr std::size_t enough_rows = 100;
    std::size_t rows = 0;
    std::size_t mistyped = 0;
    std::size_t prose = 0;
    std::size_t marks = 0;
    bool has_live = false;
    bool only_dots = true;
    while (!text.empty() && (rows < enough_rows || !has_live) && mistyped < enough_rows &&
           prose <= most_prose_lines) {
        const std::string_view line = scan::trim(scan::take_line(text));
        const PictureLine kind = classify_picture_line(line);
        prose += kind == PictureLine::prose ? 1 : 0;
        mistyped += kind == PictureLine::mistyped_row ? 1 : 0;
        if (kind == PictureLine::row) {
            ++rows;
            marks += line.size();
            has_live = has_live || std::ranges::any_of(line, draws_live_cell);
            only_dots = only_dots && line.find_first_not_of(". ") == scan::npos;
        }
    }
    if (prose > 0) {
        return has_live && rows > mistyped && rows >= 2 && marks > rows &&
               prose <= most_prose_lines;
    }
    return rows > 0 && rows >= mistyped && (has_live || only_dots);
}

} // namespace

void find_pictures(std::string_view text, const PassageVisitor& visit) {
    if (!looks_like_picture(text)) {
        return;
    }
    // A name, or a caption after an empty line, starts another picture if rows follow it.
    std::string_view start = text;
    std::optional<std::string_view> next_start;
    bool has_rows = false;
    bool after_blank = false;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view here = rest;
        const std::string_view line = scan::trim(scan::take_line(rest));
        const PictureLine kind = classify_picture_line(line);
        if (kind == PictureLine::row) {
            if (next_start) {
                visit({Format::cells, scan::between(start, *next_start), start.substr(0, 0)});
                start = *std::exchange(next_start, std::nullopt);
            }
            has_rows = true;
        } else if (has_rows && !next_start &&
                   (scan::begins(line, "!name") ||
                    (kind == PictureLine::prose && (after_blank || line.ends_with(':'))))) {
            next_start = here;
        }
        after_blank = kind == PictureLine::blank;
    }
    visit({Format::cells, start, start.substr(0, 0)});
}

Pattern read_picture(const Document& document, const Passage& passage) {
    std::vector<std::string> comments;
    const PictureStyle style = survey_picture(document, passage.text, comments);
    CellsBuilder builder(document.options().memory);
    std::int64_t y = 0;
    bool started = false; // Empty lines are dead rows, once the file has begun.
    for (std::string_view rest = passage.text; !rest.empty();) {
        const std::string_view line = scan::take_line(rest);
        const PictureLine kind = classify_picture_line(line);
        started = kind == PictureLine::blank ? started : kind != PictureLine::prose;
        if (kind == PictureLine::row) {
            add_picture_row(builder, y, style.cells_of(line), style);
        }
        y += kind == PictureLine::row || (kind == PictureLine::blank && started) ? 1 : 0;
    }
    Pattern pattern;
    PatternAccess::set_cells(pattern, std::move(builder).build());
    pattern.set_comments(std::move(comments));
    return pattern;
}

void write_picture(const Pattern& pattern, Sink& sink) {
    for (const std::string& line : comment_lines(pattern.comments())) {
        sink.write((line.starts_with(' ') ? "! " : "!") + line + "\n");
    }
    const Rect frame = frame_of(pattern);
    if (frame.width == 0 || frame.height == 0) {
        sink.write(".\n"); // An empty file would be taken for a failed one.
    } else {
        write_text_rows(pattern, {".O", false, "", "\n", ""}, sink);
    }
}

} // namespace vivace::detail
