#pragma once

#include <functional>

#include "analysis/census/census.hpp"
#include "frame/command.hpp"
#include "job/checkpoint/census_file.hpp"

namespace vivace::cli {

/// The whole command, with `count` in the place of `count_soups`, so that `vivace-mpi` can share
/// the soups among machines.
void run_census(const Arguments& arguments,
                const std::function<decltype(detail::count_soups)>& count);

/// A table, or with `--json` one line.
void print_census(const Arguments& arguments, const detail::SavedCensus& result);

} // namespace vivace::cli
