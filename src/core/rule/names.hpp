/// Rules that people call by name. Case and punctuation do not count.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/rule/tree/rule_file.hpp"

namespace vivace::detail {

/// The notation for a named rule: `B36/S23` for `HighLife`.
std::optional<std::string_view> find_named_rule(std::string_view name);

/// Where a rule of that name was looked for, and what might have been meant.
std::string explain_unknown_rule(std::string_view name, const RuleFolders& folders);

} // namespace vivace::detail
