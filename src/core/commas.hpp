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

} // namespace vivace::detail
