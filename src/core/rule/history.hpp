/// LifeHistory, LifeSuper, LifeInvestigator and their kin: a Life-like rule with extra states.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Nothing unless `text`, which has no blanks, is a Life-like rule and one of the three endings.
std::optional<RuleDefinition> read_marked_rule(std::string_view text);

/// All but the name, for a rule whose live cells follow `live` over `neighbours`.
RuleDefinition define_marked_rule(Rule::Family family, const Transition& live, unsigned neighbours);

/// The two-state rule of the live cells, for a History or Super rule.
Rule without_history(const Rule& rule);

} // namespace vivace::detail
