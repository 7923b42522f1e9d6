#pragma once

#include <functional>

#include "analysis/census/census.hpp"
#include "frame/command.hpp"

namespace vivace::cli {

/// The whole command, with `count` in the place of `count_soups`, so that `vivace-mpi` can share
/// the soups among machines.
void run_census(const Arguments& arguments,
                const std::function<decltype(detail::count_soups)>& count);

} // namespace vivace::cli
