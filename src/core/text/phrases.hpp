/// Pieces of messages.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace vivace::detail {

/// `a, b or c`.
std::string list_in_words(std::span<const std::string_view> words);

/// How many letters must be added, dropped, changed or swapped to make `a` into `b`, case aside.
std::size_t slips_between(std::string_view a, std::string_view b);

/// The letters of a name that count: in lower case, without spaces, `-`, `_`, `'` and `&`.
std::string name_key(std::string_view name);

/// For "did you mean": the candidate that `word` is probably a slip for, or the start or end of.
std::optional<std::string_view> nearest_word(std::string_view word,
                                             std::span<const std::string_view> candidates);

} // namespace vivace::detail
