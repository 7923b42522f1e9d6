/// What `--help` prints, laid out for 80 columns.
#pragma once

#include <string>

#include "frame/command.hpp"

namespace vivace::cli {

std::string help_for(const Program& program);
std::string help_for(const Program& program, const Command& command);

} // namespace vivace::cli
