/// Plaintext (`.cells`) and pictures typed by hand: a character to a cell, and `!` comments.

#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/picture/marks.hpp"
#include "format/text/golly.hpp"
#include "format/text/remarks.hpp"
#include "format/text/writing.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

/// Whether the cells of a row have one space between each two: `. O . O`.
bool is_spaced_out(std::string_view row) {
    bool space_is_next = false;
    return std::ranges::all_of(row, [&](char c) {
        return continues_character(c) ||
               scan::space(c) == std::exchange(space_is_next, !space_is_next);
    });
}

/// How the rows of a picture use spaces, which can only be told from all of them.
class PictureStyle {
public:
    PictureStyle(const PictureMarks& marks, int states) : marks_(marks), states_(states) {}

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
            has_dead_ = has_dead_ || marks_.dead(c);
            gap_ = scan::space(c) ? row : gap_;
            const int state = states_ > 2 && c > '1' && c <= '9' ? c - '0' : 1;
            state_of_[static_cast<unsigned char>(c)] =
                static_cast<std::uint8_t>(marks_.live(c) ? state : 0);
            if (state >= states_ && bad_state_.empty()) {
                bad_state_ = {&c, 1};
            }
            if (marks_.live(c) && !marks_.are_states() && scan::folded(c) != live_) {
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
        if (states_ > 2 && !second_live_.empty()) {
            document.fail(second_live_, "the picture has two kinds of mark and the rule has more "
                                        "than two states; write the states as rows of digits");
        }
        if (!bad_state_.empty()) {
            document.fail_unexpected(bad_state_, "among the cells: the rule has no such state");
        }
    }

    bool has_dead() const { return has_dead_; }
    bool has_two_live_marks() const { return !second_live_.empty(); }

    /// Returns the number of cells in it. With no other mark for dead cells, spaces are dead cells.
    std::int64_t read_row(std::string_view line, std::int64_t y, StatesBuilder& builder) const {
        std::string_view row = has_dead_ ? scan::trim(line) : line.substr(least_indent_);
        std::int64_t x = 0;
        for (std::array<std::uint8_t, 1024> states; !row.empty();) {
            std::size_t count = 0;
            for (const char c : scan::take(row, states.size())) {
                states[count] = state_of_[static_cast<unsigned char>(c)];
                count += continues_character(c) || (has_dead_ && scan::space(c)) ? 0 : 1;
            }
            builder.add_row(x, y, std::span(states).first(count));
            x += static_cast<std::int64_t>(count);
        }
        return x;
    }

private:
    const PictureMarks& marks_;
    int states_;
    std::size_t rows_ = 0;
    std::size_t length_ = 0;
    std::size_t least_indent_ = std::numeric_limits<std::size_t>::max();
    std::optional<std::size_t> indent_;
    bool even_lengths_ = true;
    bool spaced_out_ = true;
    bool has_dead_ = false;
    std::array<bool, 256> seen_{};
    std::array<std::uint8_t, 256> state_of_{};
    char live_ = '\0';
    // Each of these is a place that shows the trait, or empty.
    std::string_view uneven_indent_;
    std::string_view gap_;
    std::string_view second_live_;
    std::string_view bad_state_;
};

/// Checks every row, keeps the comments, and learns the style.
PictureStyle survey_picture(const Document& document, const Frame& frame, const PictureMarks& marks,
                            int states, Comments& comments) {
    PictureStyle style(marks, states);
    frame.for_each_line([&](std::string_view line, LineKind kind) {
        std::string_view content = scan::trim(line);
        if (kind == LineKind::comment) {
            comments.add(document, content.substr(content.starts_with("#C ") ? 2 : 1));
        } else if (kind == LineKind::row) {
            if (scan::take_while(content, std::cref(marks.belongs)); !content.empty()) {
                while (continues_character(content[0])) {
                    content = line.substr(scan::between(line, content).size() - 1);
                }
                document.fail_unexpected(
                    content,
                    "in a row of cells, which takes . for dead and one mark, such as O, for alive");
            }
            style.add(line);
        }
    });
    if (frame.rows() == 0 && !frame.header().empty()) {
        document.fail(frame.header(), "text where rows of cells should be; they take . and O");
    }
    style.check(document);
    return style;
}

/// Whether enough of `text` is rows, by the evidence of its first lines.
bool looks_like_picture(std::string_view text, const PictureMarks& marks) {
    if (scan::trim_left(text).starts_with('!')) {
        return true;
    }
    constexpr std::size_t enough_rows = 100;
    std::size_t rows = 0;
    std::size_t mistyped = 0;
    std::size_t numbers = 0;
    std::size_t prose = 0;
    std::size_t cells = 0;
    bool has_live = false;
    bool only_dots = true;
    for (Lines lines(text); const auto whole = lines.next();) {
        const std::string_view line = scan::trim(*whole);
        const LineKind kind = marks.kind_of(line);
        if (kind == LineKind::row && std::ranges::all_of(line, std::cref(marks.belongs))) {
            ++rows;
            cells += line.size();
            has_live = has_live || std::ranges::any_of(line, std::cref(marks.live));
            only_dots = only_dots && line.find_first_not_of(". ") == scan::npos;
        } else if (kind == LineKind::caption) {
            ++prose;
        } else if (kind != LineKind::blank && kind != LineKind::comment) {
            // A size may take two lines, and a number of steps a third.
            mistyped += kind != LineKind::numbers || ++numbers > 3 + (rows / 2) ? 1 : 0;
        }
        if ((rows >= enough_rows && has_live) || mistyped >= enough_rows ||
            prose > most_prose_lines) {
            break;
        }
    }
    if (prose > 0 || numbers > 0 || !marks.is_usual()) {
        return (has_live || (only_dots && prose == 0)) && rows > mistyped &&
               (rows >= 2 || (prose == 0 && marks.is_usual())) && cells > rows &&
               prose <= most_prose_lines;
    }
    return rows > 0 && rows >= mistyped && (has_live || only_dots);
}

LineClassifier picture_classifier(const PictureMarks& marks) {
    return [&marks](std::string_view line, bool) { return marks.kind_of(line); };
}

} // namespace

void find_pictures(std::string_view text, int states, const PassageVisitor& visit) {
    for_each_text_of_rows(text, [&](std::string_view rows) {
        if (const PictureMarks marks(rows, states); looks_like_picture(rows, marks)) {
            find_frames(rows, Format::cells, picture_classifier(marks), marks.is_drawn_in_full(),
                        visit);
        }
    });
}

Loaded read_picture(const Document& document, const Passage& passage) {
    StatedRule stated = read_stated_rule(document, passage.rule);
    const PictureMarks marks(passage.text, stated.states);
    const Frame frame(document, passage.text, picture_classifier(marks));
    Comments comments;
    const PictureStyle style = survey_picture(document, frame, marks, stated.states, comments);
    const bool is_double_spaced =
        marks.is_drawn_in_full() && frame.gaps() > 1 && frame.gaps() + 1 == frame.rows();
    StatesBuilder builder(stated.states);
    std::optional<std::int64_t> top;
    std::int64_t y = 0;
    std::int64_t bottom = 0;
    std::int64_t width = 0;
    std::int64_t cells = 0;
    // Under a size, rows of blanks may be dead rows at the top and the bottom.
    std::int64_t blanks_above = 0;
    std::int64_t blanks_below = 0;
    bool started = false; // Empty lines are dead rows, once the file has begun.
    frame.for_each_line([&](std::string_view line, LineKind kind) {
        if (kind == LineKind::row) {
            top = top.value_or(y);
            const std::int64_t length = style.read_row(line, y, builder);
            width = std::max(width, length);
            cells += length;
            bottom = ++y;
            blanks_below = 0;
        } else if (kind == LineKind::blank && !line.empty() && !style.has_dead()) {
            ++(top ? blanks_below : blanks_above);
        }
        y += kind == LineKind::blank && started && !is_double_spaced ? 1 : 0;
        started = kind == LineKind::blank ? started
                                          : kind == LineKind::row || (kind == LineKind::comment &&
                                                                      (top || !frame.has_size()));
    });
    std::int64_t height = bottom - top.value_or(0);
    if (!frame.fits_size(height, width) &&
        frame.fits_size(height + blanks_above + blanks_below, width)) {
        height += blanks_above + blanks_below;
    } else {
        blanks_above = 0;
    }
    if (frame.has_size()) {
        const std::int64_t board_width =
            frame.stated_width(height, width, std::numeric_limits<std::int64_t>::max());
        if (stated.grid.is_unbounded()) {
            stated.grid = document.at(passage.text, [&] { return Grid(board_width, height); });
        }
    }
    frame.note_framing();
    if (is_double_spaced) {
        document.note(frame.first_gap(),
                      "skipped the empty line below each row; draw a dead row as dots");
    }
    Cells drawn = std::move(builder).build();
    if (blanks_above > 0) {
        drawn = drawn.translated(0, blanks_above - top.value_or(0));
    }
    Loaded picture =
        make_pattern(document, passage.text, stated, std::move(drawn), std::move(comments));
    take_setting_remarks(picture.pattern);
    if (style.has_two_live_marks()) {
        picture.left_out.emplace_back("the difference between its marks");
    }
    if (top && stated.grid.is_unbounded()) {
        picture.drawn = Rect{0, *top, width, height};
        picture.drawn_in_full = cells == width * height;
    }
    return picture;
}

void write_picture(const Pattern& pattern, Sink& sink) {
    std::vector<std::string> lines = comment_lines(pattern.comments());
    std::ranges::move(setting_remarks(pattern, lines), std::back_inserter(lines));
    for (const std::string& line : lines) {
        sink.write((line.starts_with(' ') ? "! " : "!") + line + "\n");
    }
    const Rect frame = frame_of(pattern);
    if (frame.width == 0 || frame.height == 0) {
        sink.write(".\n"); // An empty file would be taken for a failed one.
    } else {
        write_text_rows(PatternAccess::cells(pattern), frame, {".O", false, "", "\n", ""}, sink);
    }
    sink.write(rule_text_to_carry(pattern.rule()));
}

} // namespace vivace::detail
