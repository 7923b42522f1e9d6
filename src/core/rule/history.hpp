/// LifeHistory, LifeSuper and their kin: two-state rules with extra states that only leave marks.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail {

/// The two-state rule under a History or Super rule, with its grid suffix if it has one:
/// `B3/S23:T30,20` for `LifeHistory:T30,20`. Nothing for any other text. Never throws `Error`.
std::optional<std::string> strip_history(std::string_view rule_text);

} // namespace vivace::detail
