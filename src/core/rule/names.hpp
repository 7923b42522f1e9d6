/// Rules that people call by name. Case and punctuation do not count.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail {

/// The notation for a named two-state rule: `B36/S23` for `HighLife`.
std::optional<std::string_view> find_named_rule(std::string_view name);

/// Why `name`, which is no two-state rule, cannot be run, and what might have been meant.
std::string explain_unknown_rule(std::string_view name);

} // namespace vivace::detail
