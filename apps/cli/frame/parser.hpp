#pragma once

#include <span>
#include <string>

#include "frame/command.hpp"

namespace vivace::cli {

/// Reads the words that follow the command's name. If they ask for `--help`, nothing else is
/// checked. `title` is what messages call the command: `vivace run`. Throws `UsageError`.
Arguments parse_arguments(const Command& command, const std::string& title,
                          std::span<const std::string> words);

/// Every option that `command` takes, `--help` among them.
std::vector<Option> options_of(const Command& command);

} // namespace vivace::cli
