/// From bytes as they were saved or pasted to plain text, so that no reader meets the differences.
#pragma once

#include <string>
#include <string_view>

namespace vivace::detail {

/// Throws `Error`, saying what kind of file this is, if its first bytes are not those of a text.
void require_text(std::string_view start, std::string_view name);

/// From UTF-16 or UTF-32. Any other bytes stay as they are.
std::string to_utf8(std::string bytes, std::string_view name);

/// UTF-8 with `\n` for every line end and with the lines numbered as before. Outside comments,
/// exotic spaces, quotation marks and digits become the ASCII that they stand for, and the `>` and
/// backquotes of quoted text become spaces.
std::string decode_text(std::string bytes, std::string_view name);

} // namespace vivace::detail
