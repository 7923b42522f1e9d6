#include "core/text/printable.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>

namespace vivace::detail {
namespace {

/// `character` holds one whole character of two or more bytes.
std::uint32_t code_point_of(std::string_view character) {
    std::uint32_t code = static_cast<unsigned char>(character[0]) & (0x7FU >> character.size());
    for (const char byte : character.substr(1)) {
        code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    return code;
}

bool steers_or_hides_text(std::uint32_t code) {
    const auto within = [code](std::uint32_t low, std::uint32_t high) {
        return low <= code && code <= high;
    };
    return within(0x80, 0x9F) || code == 0x61C || code == 0x200B || within(0x200E, 0x200F) ||
           within(0x2028, 0x202E) || within(0x2060, 0x2069) || code == 0xFEFF;
}

} // namespace

std::size_t utf8_length(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
    if (lead < 0xC0 || lead > 0xF4 || text.size() < length ||
        !std::ranges::all_of(text.substr(1, length - 1), continues)) {
        return 0;
    }
    constexpr std::uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const std::uint32_t code = code_point_of(text.substr(0, length));
    const bool surrogate = 0xD800 <= code && code <= 0xDFFF;
    return code < least_of_length[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        const auto lead = static_cast<unsigned char>(text[0]);
        const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
        if (length == 0 || lead < 0x20 || lead == 0x7F) {
            shown += fmt::format("\\x{:02x}", lead);
        } else if (length > 1 && steers_or_hides_text(code_point_of(character))) {
            shown += fmt::format("\\u{:04x}", code_point_of(character));
        } else {
            shown += character;
        }
        text.remove_prefix(character.size());
    }
    return shown;
}

std::string quoted_excerpt(std::string_view text) {
    constexpr std::size_t most_bytes = 40;
    std::size_t end = 0;
    while (end < text.size() && end < most_bytes) {
        end += std::max<std::size_t>(utf8_length(text.substr(end)), 1);
    }
    return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

} // namespace vivace::detail
