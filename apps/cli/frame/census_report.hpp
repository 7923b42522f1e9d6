/// The options and the output of a census, which `vivace` and `vivace-mpi` share.
#pragma once

#include <cstdint>
#include <vector>

#include "frame/command.hpp"
#include "frame/interrupt.hpp"
#include "job/census_file.hpp"

namespace vivace::cli {

std::vector<Option> census_options();
std::uint64_t soups_wanted(const Arguments& arguments);

/// Where the census starts or resumes, as the options say. Notes a picked seed, and a resumption.
detail::SavedCensus open_census(const Arguments& arguments);

/// A table, or with `--json` one line.
void print_census(const Arguments& arguments, const detail::SavedCensus& result);

/// Says how far the census came, and how to go on.
Interrupted census_interrupted(const Arguments& arguments, const detail::SavedCensus& result);

} // namespace vivace::cli
