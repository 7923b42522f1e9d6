/// Small text helpers for the readers of rule and grid strings.
#pragma once

#include <string>
#include <string_view>

namespace vivace::detail::spelling {

constexpr std::string_view digits = "0123456789";

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

inline bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos;
}

inline std::string without_blanks(std::string_view text) {
    std::string result(text);
    std::erase_if(result, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    return result;
}

inline std::string lower_case(std::string text) {
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

} // namespace vivace::detail::spelling
