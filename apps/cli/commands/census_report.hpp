#pragma once

#include <cstdint>
#include <string>

#include "frame/command.hpp"
#include "job/checkpoint/census_file.hpp"

namespace vivace::cli {

/// `1 soup`, `30,000 soups`.
std::string soups_in_words(std::uint64_t soups);

/// A table, or with `--json` one line.
void print_census(const Arguments& arguments, const detail::SavedCensus& result);

} // namespace vivace::cli
