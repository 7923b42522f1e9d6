#pragma once

#include <cstdint>
#include <functional>

#include <vivace/census.hpp>

#include "frame/command.hpp"

namespace vivace::cli {

/// The whole command, with `count` in the place of `vivace::census`, so that `vivace-mpi` can share
/// the soups among machines.
void run_census(const Arguments& arguments,
                const std::function<Census(std::uint64_t soups, const CensusOptions&)>& count);

} // namespace vivace::cli
