/// Rules that people call by name. Case and punctuation do not count.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vivace::detail {

/// The notation for a named rule: `B36/S23` for `HighLife`.
std::optional<std::string_view> find_named_rule(std::string_view name);

/// The same for the many names of the forums, which give way to any rule file. `name`
/// may end in History, Super or Investigator. Throws `Error` if it may be either of two.
std::optional<std::string> find_forum_rule(std::string_view name);

/// Each line is a name, `=` and a notation.
extern const std::string_view forum_rule_list;

/// Where a rule of that name was looked for, and what might have been meant.
std::string explain_unknown_rule(std::string_view name, const std::vector<std::string>& folders);

} // namespace vivace::detail
