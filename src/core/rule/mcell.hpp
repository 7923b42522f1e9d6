/// The rules of MCell's games, respelled as `Rule` reads them. Each function throws `Error` with
/// the cause alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail {

/// Weighted Life, such as `NW2,NN1,...,HI0,RS2,RB3`, and Weighted Generations, such as
/// `WeightedGen,C4,SW0;1;1;2,PW...`. Nothing unless `text`, which has no blanks, starts as they do.
std::optional<std::string> respell_weighted_rule(std::string_view text);

/// Vote for Life: the digits are the totals, the cell itself included, that leave it alive.
std::string respell_vote_rule(std::string_view text);

/// A Rules table, as a rule file's text with at least `least_states`. Three numbers say whether
/// the neighbours are 8 (1) or 4 (2), whether the cell counts itself, and whether every odd state
/// counts or only 1. Then each state has ten numbers: what it becomes at a count of 0 to 9.
std::string respell_rules_table(std::string_view text, int least_states);

} // namespace vivace::detail
