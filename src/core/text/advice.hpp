/// How the library's advice is put in the words of whoever reads it.
///
/// A message is a cause, and then advice: clauses after "; ", whose alternatives are joined by
/// ", or ". It names an option as "the `memory` option", which is true of C++ as it stands, and
/// stays intact when it is quoted in another message or sent between ranks. A front end spells the
/// options that its reader has, and an alternative that names any other is left out.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace vivace::detail {

/// Such as `--memory` for `memory`.
using Spellings = std::map<std::string, std::string, std::less<>>;

std::string worded(std::string_view message, const Spellings& spellings);

/// Throws the exception in hand again, worded if it is an `Error`.
[[noreturn]] void rethrow_worded(const Spellings& spellings);

} // namespace vivace::detail
