/// What a table means: the first line that matches decides, and with none the cell stays.
///
/// A line matches if some values of its bound variables make one of its images fit. The values are
/// tried in the order listed, which matters where the new state is one of them. Only values that
/// the neighbourhood holds are tried, so a line is never written out for all of them.
#pragma once

#include <array>
#include <optional>

#include "core/rule/forms.hpp"

namespace vivace::detail {

/// The states of a table's inputs. Any further ones do not count.
using TableCells = std::array<std::uint8_t, 9>;

/// The new state, if the line matches.
std::optional<int> match_line(const TableRule& table, const TableRule::Line& line,
                              const TableCells& cells);
int next_by_table(const TableRule& table, const TableCells& cells);

/// The same rule as a decision tree, which runs faster. Nothing if making it would take more time
/// or memory than the table's length warrants.
std::optional<TreeRule> compile_table(const TableRule& table);

} // namespace vivace::detail
