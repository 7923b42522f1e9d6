/// Finds RLE that has no header, by the look of its words.

#include <optional>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/header.hpp"

namespace vivace::detail {
namespace {

/// Three characters in four are those of RLE, so that a typo does not make it prose.
bool is_mostly_rle(std::string_view word) {
    const auto fitting = std::ranges::count_if(
        word, [](char c) { return scan::digit(c) || scan::one_of(c, "bo$!BO.Axy"); });
    return 4 * static_cast<std::size_t>(fitting) >= 3 * word.size();
}

bool has_cell_tag(std::string_view word) {
    return word.find_first_of("boBOA") != scan::npos;
}

/// Where the first body in `text` starts: at the run of likely words that leads up to a `$` or `!`.
std::optional<std::string_view> find_body_start(std::string_view text) {
    std::optional<std::string_view> start;
    bool has_tags = false;
    bool has_counts = false;
    bool after_prose = false;
    for (bool starts_line = true; !(text = scan::trim_left(text)).empty();) {
        if (starts_line && text[0] == '#') {
            scan::take_line(text);
            continue;
        }
        const bool in_sentence = !start && !starts_line;
        const std::string_view word = scan::take_word(text);
        starts_line = scan::has(scan::take_while(text, scan::space), '\n');
        if (!is_mostly_rle(word) || (in_sentence && scan::all_digits(word))) {
            start.reset();
            has_tags = has_counts = false;
            after_prose = true;
            continue;
        }
        start = start.value_or(word);
        has_tags = has_tags || has_cell_tag(word);
        has_counts = has_counts || std::ranges::any_of(word, scan::digit);
        const bool is_one_row = word.ends_with('!') && (has_counts || !after_prose);
        if (has_tags && (scan::has(word, '$') || is_one_row)) {
            return start;
        }
    }
    const bool is_unended_row =
        start && !after_prose && has_tags && has_counts && looks_like_rle(*start);
    return is_unended_row ? start : std::nullopt;
}

/// Whether the text is comments, the last of which has swallowed a header.
bool is_all_joined_to_comment(std::string_view text) {
    text = scan::trim(text);
    const std::string_view last = scan::trim_left(text.substr(text.rfind('\n') + 1));
    return text.starts_with('#') && last.starts_with('#') && last.ends_with('!') &&
           find_rle_header(last, text);
}

} // namespace

void find_bare_rle(std::string_view text, int /*states*/, const PassageVisitor& visit) {
    if (scan::trim_left(text).starts_with('!') ||
        (!scan::has(text, '!') && !scan::has(text, '$') && !scan::has(text, 'o'))) {
        return;
    }
    if (is_all_joined_to_comment(text)) {
        visit({Format::rle, text, text.substr(0, 0)});
        return;
    }
    while (const auto start = find_body_start(text)) {
        const std::string_view preamble = scan::take(text, scan::between(text, *start).size());
        visit({Format::rle, scan::take(text, rle_length(text)), preamble});
    }
}

} // namespace vivace::detail
