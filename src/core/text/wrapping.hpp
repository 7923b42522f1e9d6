#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace vivace::detail {

/// The columns of a terminal.
constexpr std::size_t page_width = 80;

/// Breaks `text` into lines that start at column `indent`, the first of which is already there.
inline std::string wrapped(std::string_view text, std::size_t indent = 0) {
    std::string lines;
    std::size_t column = indent;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find_first_of(" \n"), text.size());
        if (column > indent && column + 1 + length > page_width) {
            lines += '\n' + std::string(indent, ' ');
            column = indent;
        } else if (column > indent) {
            lines += ' ';
            ++column;
        }
        lines += text.substr(0, length);
        column += length;
        if (text.substr(length).starts_with('\n')) {
            lines += "\n\n" + std::string(indent, ' ');
            column = indent;
        }
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return lines + '\n';
}

} // namespace vivace::detail
