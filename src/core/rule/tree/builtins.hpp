/// The tables that need no file. Their states are numbered as Golly's patterns expect.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// Case and punctuation do not count.
std::optional<RuleDefinition> find_builtin_table(std::string_view name);

std::vector<std::string_view> builtin_table_names();

enum class VonNeumannVariant : std::uint8_t { original, nobili, hutton };

/// All but the name.
RuleDefinition define_von_neumann_rule(VonNeumannVariant variant);

} // namespace vivace::detail
