/// The man page and the shell completions, made from the same declarations as the help.
#pragma once

#include <span>
#include <string>

#include "frame/command.hpp"

namespace vivace::cli {

/// What `--generate` prints, given the words after it. Throws `UsageError`.
std::string generate_manual(const Program& program, std::string_view version,
                            std::span<const std::string> words);

std::string bash_completion(const Program& program);
std::string zsh_completion(const Program& program);
std::string fish_completion(const Program& program);

} // namespace vivace::cli
