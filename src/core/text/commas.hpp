#pragma once

#include <string>

#include <vivace/integer.hpp>

namespace vivace::detail {

/// `1,103`.
inline std::string with_commas(const Integer& number) {
    const std::string digits = (number < 0 ? -number : number).to_string();
    std::string text = number < 0 ? "-" : "";
    for (std::size_t index = 0; index < digits.size(); ++index) {
        text += index > 0 && (digits.size() - index) % 3 == 0 ? "," : "";
        text += digits[index];
    }
    return text;
}

/// Like `with_commas`, but a number too long to read at a glance is cut short: `1.26e30`.
inline std::string abbreviated(const Integer& number) {
    constexpr std::size_t most_digits = 15;
    const std::string digits = number.to_string();
    if (number < 0 || digits.size() <= most_digits) {
        return with_commas(number);
    }
    return digits.substr(0, 1) + "." + digits.substr(1, 2) + "e" +
           std::to_string(digits.size() - 1);
}

} // namespace vivace::detail
