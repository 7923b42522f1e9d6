/// Users' text, made fit to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vivace::detail {

/// `text` as one line of valid UTF-8 that cannot steer a terminal. Control characters, marks that
/// reorder or hide text, and bytes that are not UTF-8 become escapes such as `\x1b` and `\u202e`.
/// A second application changes nothing.
std::string printable(std::string_view text);

/// The start of `text`, printable and in single quotes, for a message.
std::string quoted_excerpt(std::string_view text);

/// The length of the UTF-8 character that `text` starts with; 0 if it starts with none.
std::size_t utf8_length(std::string_view text);

} // namespace vivace::detail
