/// The spellings of a rule over the 3 x 3 neighbourhood, with or without a number of states.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/rule/notation.hpp"

namespace vivace::detail {

struct SpelledRule {
    RuleTable table;
    unsigned neighbours = compass::moore;
    /// More than 2 makes it a Generations rule.
    int states = 2;
};

/// Reads counts, MAP, a Wolfram number or a name from names.hpp. `text` has no blanks. Gives
/// nothing for any other name, and throws `Error` with the cause alone on faulty notation.
std::optional<SpelledRule>
read_spelled_rule(std::string_view text, HexagonalMapOrder order = HexagonalMapOrder::two_state);

/// The canonical spelling, which is Golly's.
std::string write_spelled_rule(const SpelledRule& rule);

/// Throws `Error` for a family that only LifeViewer runs.
[[noreturn]] void refuse_lifeviewer_family(std::string_view family);

const RuleTable& life_rule_table();

} // namespace vivace::detail
