#include "format/text/framing.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/text/remarks.hpp"

namespace vivace::detail {
namespace {

/// A size, with a count of cases before it and of steps after it.
constexpr std::size_t most_size_numbers = 4;

constexpr bool is_numbers(LineKind kind) {
    return kind == LineKind::numbers || kind == LineKind::numbers_or_row;
}

/// Takes a quoted item and the comma after it.
std::optional<std::string_view> take_quoted(std::string_view& text) {
    text = scan::trim_left(text);
    if (!scan::one_of(scan::first(text), "\"'")) {
        return std::nullopt;
    }
    const char quote = scan::take(text, 1)[0];
    const auto item = scan::take_while(text, [&](char c) { return c != quote && c != '\n'; });
    if (!scan::take_char(text, quote)) {
        return std::nullopt;
    }
    text = scan::trim_left(text);
    scan::take_char(text, ',');
    return item;
}

/// Takes what it reads of `text`, which starts with a bracket, and says if that was quoted rows.
bool take_quoted_rows(std::string_view& text) {
    scan::take(text, 1);
    const std::string_view row = take_quoted(text).value_or("");
    const auto marks = std::ranges::count_if(
        row, [](char c) { return scan::one_of(c, ".-_ #*@OoXx") || scan::digit(c); });
    if (row.size() < 2 || 2 * static_cast<std::size_t>(marks) < row.size()) {
        return false;
    }
    while (take_quoted(text)) {
    }
    return scan::one_of(scan::first(text), "]})") && !scan::take(text, 1).empty();
}

/// How the rows of a text fall into blocks, between lines of other kinds.
struct Blocks {
    std::int64_t count = 0;
    bool are_equal = true;
    bool has_size = false;
};

Blocks survey_blocks(std::string_view text, const LineClassifier& kind_of) {
    Blocks blocks;
    std::vector<std::int64_t> size;
    std::int64_t rows = 0;
    std::int64_t first_rows = 0;
    std::int64_t all_rows = 0;
    const auto end_block = [&] {
        if (rows > 0) {
            first_rows = blocks.count++ == 0 ? rows : first_rows;
            blocks.are_equal = blocks.are_equal && rows == first_rows && rows > 1;
            rows = 0;
        }
    };
    for (std::uint64_t count = 1; !text.empty(); check_limits_at(++count)) {
        const std::string_view line = scan::take_line(text);
        const LineKind kind = kind_of(line, all_rows > 0);
        if (kind == LineKind::row) {
            ++rows;
            ++all_rows;
        } else if (is_numbers(kind) && all_rows == 0 && size.size() < most_size_numbers) {
            std::ranges::copy(numbers_on(line), std::back_inserter(size));
        } else if (kind != LineKind::blank || scan::trim(line).empty()) { // Not a sheet's `,,,`.
            end_block();
        }
    }
    end_block();
    blocks.has_size = !size.empty();
    blocks.are_equal =
        blocks.are_equal && (size.empty() || std::ranges::count(size, first_rows) > 0);
    return blocks;
}

} // namespace

std::vector<std::int64_t> numbers_on(std::string_view line) {
    std::vector<std::int64_t> numbers;
    for (line = scan::trim(line); !line.empty();) {
        const std::string_view digits = scan::take_while(line, scan::digit);
        const auto number = scan::to_int64(digits);
        if (!number || (digits.size() > 1 && digits[0] == '0') ||
            numbers.size() == most_size_numbers) {
            return {};
        }
        numbers.push_back(*number);
        scan::take_while(line, [](char c) { return scan::one_of(c, " \t,;x"); });
    }
    return numbers;
}

bool could_be_size(std::string_view line) {
    const std::vector<std::int64_t> numbers = numbers_on(line);
    return !numbers.empty() && std::ranges::min(numbers) > 0;
}

bool is_quoted_rows(std::string_view text) {
    return scan::one_of(scan::first(text), "[{(") && take_quoted_rows(text) && text.empty();
}

void for_each_text_of_rows(std::string_view text,
                           const std::function<void(std::string_view)>& visit) {
    bool found = false;
    const bool may_have_lists =
        (scan::has(text, '"') || scan::has(text, '\'')) && !scan::trim_left(text).starts_with('!');
    for (std::string_view rest = text; may_have_lists && !rest.empty();) {
        const std::string_view list = rest;
        if (!scan::one_of(rest[0], "[{(")) {
            const bool is_comment = rest[0] == '#';
            scan::take(rest, is_comment ? rest.find('\n') : 1);
        } else if (take_quoted_rows(rest)) {
            found = true;
            visit(scan::between(list, rest));
        }
    }
    if (!found) {
        visit(text);
    }
}

std::optional<std::string_view> Lines::next() {
    check_limits_at(++count_);
    if (quoted_) {
        scan::take_while(rest_, [](char c) { return scan::one_of(c, "[{("); });
        return take_quoted(rest_);
    }
    return rest_.empty() ? std::nullopt : std::optional(scan::take_line(rest_));
}

void find_frames(std::string_view text, Format format, const LineClassifier& kind_of, bool by_gaps,
                 const PassageVisitor& visit) {
    const Blocks blocks = is_quoted_rows(text) ? Blocks() : survey_blocks(text, kind_of);
    // Where the next frame starts, if rows follow.
    std::optional<std::string_view> title;
    std::optional<std::string_view> gap;
    std::optional<std::string_view> first_blank;
    bool has_rows = false;
    bool after_blank = false;
    for (std::string_view rest = text; blocks.count > 1 && !rest.empty();) {
        const std::string_view here = rest;
        const std::string_view line = scan::take_line(rest);
        const LineKind kind = kind_of(line, has_rows);
        const std::string_view content = scan::trim(line);
        if (kind == LineKind::row) {
            if (const auto start = title ? title : gap) {
                visit({format, scan::between(text, *start), text.substr(0, 0)});
                text = *start;
            }
            title = gap = first_blank = std::nullopt;
            has_rows = true;
        } else if (!title && first_blank && scan::begins(content, "!rule")) {
            title = scan::trim_left(*first_blank);
        } else if (has_rows && !title && !find_rule_remark(content).empty()) {
            title = scan::trim_left(first_blank.value_or(here));
        } else if (has_rows && !title &&
                   (scan::begins(content, "!name") ||
                    (kind == LineKind::caption && (after_blank || content.ends_with(':'))) ||
                    (blocks.has_size && is_numbers(kind) && numbers_on(line).size() > 1))) {
            title = here;
        } else if (has_rows && !gap && by_gaps && blocks.are_equal && !is_numbers(kind) &&
                   (kind != LineKind::blank || content.empty())) {
            gap = here;
        }
        after_blank = kind == LineKind::blank;
        first_blank = has_rows && after_blank && !first_blank ? here : first_blank;
    }
    visit({format, text, text.substr(0, 0)});
}

void leave_out_comments(const Document& document, std::string_view list) {
    if (!scan::has(list, '#') && !scan::has(list, '/')) {
        return;
    }
    while (scan::take_while(list, [](char c) { return c != '#' && c != '/'; }),
           !list.empty() && document.left_out().empty()) {
        document.leave_out(scan::take_line(list));
    }
}

Frame::Frame(const Document& document, std::string_view text, LineClassifier kind_of)
    : document_(document), text_(text), kind_of_(std::move(kind_of)), header_(text.substr(0, 0)) {
    std::optional<std::string_view> footer;
    std::optional<std::string_view> gap;
    bool steps_in_doubt = false;
    for (Lines lines(text); const auto line = lines.next();) {
        const std::string_view content = scan::trim(*line);
        const LineKind kind = kind_of_(*line, rows_ > 0);
        if (kind == LineKind::row) {
            if (footer) {
                document.fail(*footer, fmt::format("{} stands between rows of cells; remove it, or "
                                                   "make it a comment",
                                                   quoted_excerpt(*footer)));
            }
            first_gap_ = gap && gaps_++ == 0 ? *gap : first_gap_;
            gap.reset();
            steps_line_ = {};
            steps_in_doubt = false;
            ++rows_;
        } else if (kind == LineKind::blank) {
            gap = rows_ > 0 && !gap ? line : gap;
        } else if (kind == LineKind::comment) {
            continue;
        } else if (kind == LineKind::caption) {
            footer = rows_ > 0 && !footer ? content : footer;
            header_ = rows_ == 0 ? *line : header_;
            if (captions_.size() < most_prose_lines) {
                captions_.push_back(content);
            }
        } else if (rows_ > 0) {
            steps_line_ = steps_line_.empty() ? content : steps_line_;
            steps_in_doubt = steps_in_doubt || kind == LineKind::numbers_or_row;
        } else if (size_.size() <= most_size_numbers) {
            size_line_ = size_.empty() ? content : size_line_;
            std::ranges::copy(numbers_on(content), std::back_inserter(size_));
        }
    }
    if (rows_ == 0 || size_.size() > most_size_numbers ||
        (has_size() && std::ranges::max(size_) < 2)) {
        size_.clear();
    }
    steps_line_ = steps_in_doubt && !has_size() ? std::string_view() : steps_line_;
}

void Frame::for_each_line(const std::function<void(std::string_view, LineKind)>& visit) const {
    bool below_row = false;
    for (Lines lines(text_); const auto line = lines.next();) {
        const LineKind kind = kind_of_(*line, below_row);
        const bool is_framing =
            below_row ? !steps_line_.empty() && scan::trim(*line).data() >= steps_line_.data()
                      : has_size();
        visit(*line, is_numbers(kind) && !is_framing ? LineKind::row : kind);
        below_row = below_row || kind == LineKind::row;
    }
}

std::optional<std::int64_t> Frame::width_in_size(std::int64_t height, std::int64_t least,
                                                 std::int64_t most) const {
    std::optional<std::int64_t> width;
    if (size_.size() == 1 && (size_[0] == height || size_[0] == least)) {
        width = least;
    }
    for (std::size_t i = 1; i < size_.size(); ++i) {
        const std::int64_t other = size_[i] == height       ? size_[i - 1]
                                   : size_[i - 1] == height ? size_[i]
                                                            : -1;
        if (least <= other && other <= most) {
            width = std::min(other, width.value_or(other));
        }
    }
    return width;
}

std::int64_t Frame::stated_width(std::int64_t height, std::int64_t least, std::int64_t most) const {
    const std::optional<std::int64_t> width = width_in_size(height, least, most);
    if (!width) {
        document_.fail(size_line_, fmt::format("{} looks like the board's size, but {} rows of {} "
                                               "cells follow; correct it or remove it",
                                               quoted_excerpt(size_line_), height, least));
    }
    return *width;
}

void Frame::check_count(std::int64_t count) const {
    if (size_.size() == 1 && size_[0] != count) {
        document_.fail(size_line_, fmt::format("{} looks like the number of cells, but {} follow; "
                                               "correct it or remove it",
                                               quoted_excerpt(size_line_), count));
    }
}

void Frame::note_framing() const {
    const auto note_skipped = [&](std::string_view line, std::string_view what) {
        document_.leave_out(line);
        if (find_rule_remark(line).empty()) {
            document_.note(line,
                           fmt::format("skipped {}, which is {}", quoted_excerpt(line), what));
        }
    };
    for (const std::string_view line : captions_) {
        note_skipped(line, "no row of cells");
    }
    if (has_size()) {
        note_skipped(size_line_, "the board's size or a count");
    }
    if (!steps_line_.empty()) {
        note_skipped(steps_line_, "no row of cells, and may be a number of steps");
    }
}

} // namespace vivace::detail
