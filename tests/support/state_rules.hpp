/// Random rules and boards with more states.
#pragma once

#include "support/oracle.hpp"

namespace vivace::test {

Rule random_generations_rule(Random& random);
/// History, Super or Investigator, by `ending`.
Rule random_marked_rule(Random& random, const std::string& ending);
/// The text of a rule file with a random table. Empty space stays empty unless it `may_fill`.
std::string random_table_text(Random& random, bool may_fill = false);
/// Of any neighbourhood, with counts that keep a soup changing.
Rule random_range_rule(Random& random, int longest_range);

/// A share `density` of the cells are not empty, and half of those are in state 1.
Matrix random_states(Random& random, std::int64_t width, std::int64_t height, int states,
                     double density = 0.5);
/// The states of `matrix` on `grid`, with its top-left at (0, 0).
Pattern pattern_of_states(const Matrix& matrix, const Rule& rule, const Grid& grid = {});

} // namespace vivace::test
