/// The header of an RLE pattern, `x = 3, y = 3, rule = B3/S23`, however it was typed or wrapped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vivace::detail {

struct RleHeader {
    /// The whole header; the body follows it.
    std::string_view text;
    /// Nothing where it is left out or is no size.
    std::optional<std::int64_t> width{};
    std::optional<std::int64_t> height{};
    std::string_view rule{};
    /// A key that means nothing to us, and may be a slip for `rule`.
    std::string_view unknown_key{};
    /// Whether the body follows with no gap, as when a line end was dropped.
    bool runs_into_body = false;
};

/// The header that `text` starts with, if any.
std::optional<RleHeader> parse_rle_header(std::string_view text);

/// The first header that starts in `line`. It may go on into the rest of `text`, of which `line` is
/// a piece. Equations in prose are passed over.
std::optional<RleHeader> find_rle_header(std::string_view line, std::string_view text);

/// Whether a word reads as part of an RLE body, and not of a rule or a sentence.
bool looks_like_rle(std::string_view word);

/// The length of `text` up to and with the `!` that ends its pattern, and the `#C` lines right
/// below that.
std::size_t rle_length(std::string_view text);

} // namespace vivace::detail
