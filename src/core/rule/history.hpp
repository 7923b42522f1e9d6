/// LifeHistory, LifeSuper, LifeInvestigator and their kin: a Life-like rule with extra states.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Nothing unless `text`, which has no blanks, is a Life-like rule and one of the three endings.
std::optional<RuleDefinition> read_marked_rule(std::string_view text);

/// The two-state rule under a History or Super rule, with its grid suffix if it has one:
/// `B3/S23:T30,20` for `LifeHistory:T30,20`. Nothing for any other text. Never throws `Error`.
std::optional<std::string> strip_history(std::string_view rule_text);

} // namespace vivace::detail
