/// What `--help` prints, laid out for 80 columns.
#pragma once

#include <array>
#include <string>

#include "frame/command.hpp"

namespace vivace::cli {

std::string help_for(const Program& program);
std::string help_for(const Program& program, const Command& command);

/// The rest is shared with the man page.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> program_options{{
    {"-h, --help", "show the help; after a command, its options and examples"},
    {"--version", "show the version"},
    {"--generate KIND", "print the man page or shell completions: man, bash, zsh or fish"},
}};
constexpr std::string_view exit_statuses =
    "0 done, 1 bad input or failure, 2 bad usage, 3 proved that there is none,\n"
    "4 the time limit came first, 5 the solution that was checked is at fault,\n"
    "130 interrupted.";

/// The option's help, with its choices and its default.
std::string meaning_of(const Option& option);
/// What follows the command's name in its usage line.
std::string synopsis(const Command& command);

} // namespace vivace::cli
