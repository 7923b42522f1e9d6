/// Famous patterns, known by name.
#pragma once

#include <optional>
#include <string_view>

namespace vivace::detail {

/// The RLE body of a built-in pattern, or else the apgcode of a named object. Letter case, spaces,
/// hyphens and underscores do not count.
std::optional<std::string_view> builtin_rle(std::string_view name);

} // namespace vivace::detail
