/// Finds the pattern in a text, by its content alone.
///
/// Code fences and forum tags first cut the text into blocks and the prose around them. In each
/// part the finders are tried from the most telling mark (a header) to the least (rows of digits),
/// and the first that finds anything has the part. Where blocks hold patterns, the prose is
/// searched only for patterns that announce themselves.
#pragma once

#include "core/system/memory.hpp"
#include "format/text/document.hpp"

namespace vivace::detail {

/// The passages that the document's options pick, out of `count`. Throws `Error` if the text holds
/// none at all. The text around the passages is left out.
ChargedVector<Passage> choose_passages(const Document& document, std::size_t& count);

/// The rule file of that name, if `text` has one beside its patterns.
std::optional<std::string_view> find_embedded_rule(std::string_view text, std::string_view name);

} // namespace vivace::detail
