/// The commands of `vivace-mpi`. They take the options of their namesakes in `vivace`.
#pragma once

#include "frame/command.hpp"

namespace vivace::mpi {

void run_board(const cli::Arguments& arguments);
void describe_boards(const cli::Arguments& arguments);
void make_soup(const cli::Arguments& arguments);
void take_census(const cli::Arguments& arguments);

} // namespace vivace::mpi
