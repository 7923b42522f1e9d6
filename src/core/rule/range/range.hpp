/// Larger than Life and HROT: the notations, and the neighbourhoods that they name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Nothing unless `text`, which has no blanks, starts like such a rule. Throws `Error` with the
/// cause alone.
std::optional<RuleDefinition> read_range_rule(std::string_view text);

/// All of a rule but its outcomes. `code` is what follows the N, in upper case; `middle` is M1.
RangeRule read_range_neighbourhood(std::string_view code, int range, int states, bool middle);

} // namespace vivace::detail
