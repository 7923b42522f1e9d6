/// The commands of `vivace`, one file each. main.cpp lists them.
#pragma once

#include "frame/command.hpp"

namespace vivace::cli {

Command run_command();
Command info_command();

} // namespace vivace::cli
