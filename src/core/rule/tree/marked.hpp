/// What the extra states of History, Super and Investigator rules do.
#pragma once

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// All but the name, for a rule whose live cells follow `live` over `neighbours`.
RuleDefinition define_marked_rule(Rule::Family family, const Transition& live, unsigned neighbours);

} // namespace vivace::detail
