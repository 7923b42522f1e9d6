#include "format/text/document.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {

std::int64_t Document::line_of(std::string_view where) const {
    // The end of the text belongs to the last line that has anything on it.
    const std::string_view before =
        scan::between(text_, where).substr(0, scan::trim_right(text_).size());
    return std::ranges::count(before, '\n') + first_line_;
}

std::string Document::placed(std::string_view where, std::string_view message) const {
    return fmt::format("{}:{}: {}", name_, line_of(where), printable(message));
}

void Document::fail(std::string_view where, std::string_view message) const {
    throw Error(placed(where, message));
}

void Document::fail_unexpected(std::string_view where, std::string_view context) const {
    const std::string_view character =
        where.substr(0, std::max<std::size_t>(utf8_length(where), 1));
    fail(where, fmt::format("unexpected {} {}", quoted_excerpt(character), context));
}

void Document::note(std::string_view where, std::string_view message) const {
    if (options_->on_note) {
        options_->on_note(placed(where, message));
    }
}

void Document::leave_out(std::string_view piece) const {
    while (left_out_.empty() && !piece.empty()) {
        const std::string_view line = scan::trim(scan::take_line(piece));
        if (std::ranges::any_of(line, [](char c) { return scan::letter(c) || scan::digit(c); })) {
            left_out_ = fmt::format("the text {} on line {}", quoted_excerpt(line), line_of(line));
        }
    }
}

void Comments::add(const Document& document, std::string_view text, std::string_view label) {
    // Comments are copied with their pattern, and again to be escaped and written.
    constexpr std::uint64_t copies = 8;
    constexpr std::uint64_t memory_per_line = 128;
    bytes_ += memory_per_line + (copies * text.size());
    if (bytes_ > document.options().memory) {
        refuse_over_limit("keeping its comments", std::nullopt, document.options().memory,
                          "remove some");
    }
    scan::take_char(text, ' ');
    lines_.push_back(std::string(label).append(scan::trim_right(text)));
}

} // namespace vivace::detail
