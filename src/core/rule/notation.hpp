/// The notations for a rule's truth table, each read and written here.
///
/// Readers throw `Error` with the cause alone; `Rule` adds the text that was being read.
/// Writers give nothing when their notation cannot express the table.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail {

/// Indexed as in `Rule::next`.
using RuleTable = std::bitset<512>;

/// The bits of a table index.
namespace compass {
constexpr unsigned nw = 256, n = 128, ne = 64, w = 32, centre = 16, e = 8, sw = 4, s = 2, se = 1;
constexpr unsigned von_neumann = n | e | s | w;
constexpr unsigned hexagonal = von_neumann | nw | se;
constexpr unsigned moore = hexagonal | ne | sw;
} // namespace compass

/// Birth and survival counts over the `neighbours` named, with Hensel's letters where those are
/// all eight. `text` is in lower case and has lost its V or H.
RuleTable read_counts(std::string_view text, unsigned neighbours);
std::optional<std::string> write_counts(const RuleTable& table, unsigned neighbours);

/// Golly reads a hexagonal MAP in one order, unless a number of states or a word such as History
/// follows it.
enum class HexagonalMapOrder : bool { two_state, generations };

/// `code` is the base64 text that follows `MAP`.
RuleTable read_map(std::string_view code, HexagonalMapOrder order);
/// The form that has just those `neighbours`; the hexagonal one is in the `generations` order.
std::string write_map(const RuleTable& table, unsigned neighbours);

/// `number` is the digits that follow `W`.
RuleTable read_wolfram(std::string_view number);
std::optional<std::string> write_wolfram(const RuleTable& table);

} // namespace vivace::detail
