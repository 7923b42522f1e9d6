/// The help, the man page and the shells' completions, all made from the commands' declarations.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "frame/command.hpp"

namespace vivace::cli {

/// Laid out for 80 columns.
std::string help_for(const Program& program);
std::string help_for(const Program& program, const Command& command);

std::string man_page(const Program& program, std::string_view version);

/// What `--generate` can print: the man page, or a script for a shell.
constexpr std::string_view generated_kinds[] = {"man", "bash", "zsh", "fish"};

/// It asks the program, by `--complete WORDS`, what the last of the words so far could become.
std::string completion_script(const Program& program, std::string_view shell);
/// The answer. Its first line is `files` if their names are wanted too, and each of the rest has a
/// word, a tab and the word's meaning. The shell picks those that start with what was typed.
std::string completions(const Program& program, std::span<const std::string> words);

} // namespace vivace::cli
