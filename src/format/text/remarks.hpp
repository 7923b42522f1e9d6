/// What the later cells depend on, where a format has no header for it.
///
///     !Rule: B36/S23:T30,20       # rule = HighLife       #C b36/s23       {"rule": "B36/S23", ...
///
/// A line that is only a rule, perhaps with its name, sets it, and the last such line wins. Prose
/// that mentions one does not. Under B0 a comment `Generation: 5` counts too, for it says what the
/// cells mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <vivace/pattern.hpp>

namespace vivace::detail {

/// The rule that the lines of `text` set, as a piece of it. Empty if they set none.
std::string_view find_rule_remark(std::string_view text);

/// A `"rule"` of JSON or Python, and the object that it is in.
struct RuleKey {
    std::string_view rule;
    std::string_view object;
    /// Whether that object is the value of another key.
    bool is_nested = false;
};
std::vector<RuleKey> find_rule_keys(std::string_view text);
/// That of the innermost object around `piece`, or else a lone nested one.
std::string_view rule_of_keys(const std::vector<RuleKey>& keys, std::string_view piece);

/// The comments that give the pattern its rule, grid and generation again, if it needs any. They
/// go below `comments`, which they overrule.
std::vector<std::string> setting_remarks(const Pattern& pattern,
                                         const std::vector<std::string>& comments);
/// Takes those out of a pattern that was read with them, and sets its generation.
void take_setting_remarks(Pattern& pattern);

} // namespace vivace::detail
