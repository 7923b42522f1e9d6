#include "core/text/printable.hpp"

#include <algorithm>
#include <cstdint>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>

namespace vivace::detail {
namespace {

namespace utf = boost::locale::utf;

bool steers_or_hides_text(std::uint32_t code) {
    const auto within = [code](std::uint32_t low, std::uint32_t high) {
        return low <= code && code <= high;
    };
    return within(0x80, 0x9F) || code == 0x61C || code == 0x200B || within(0x200E, 0x200F) ||
           within(0x2028, 0x202E) || within(0x2060, 0x2069) || code == 0xFEFF;
}

} // namespace

std::size_t utf8_length(std::string_view text) {
    auto end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    return utf::is_valid_codepoint(code) ? static_cast<std::size_t>(end - text.begin()) : 0;
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::string_view character =
            text.substr(0, std::max<std::size_t>(utf8_length(text), 1));
        auto start = character.begin();
        const utf::code_point code = utf::utf_traits<char>::decode(start, character.end());
        if (!utf::is_valid_codepoint(code) || code < 0x20 || code == 0x7F) {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        } else if (steers_or_hides_text(code)) {
            shown += fmt::format("\\u{:04x}", code);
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
