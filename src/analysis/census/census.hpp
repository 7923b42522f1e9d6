/// What a front end must know before it calls `vivace::census`.
#pragma once

#include <cstdint>

#include <vivace/census.hpp>

namespace vivace::detail {

/// The most samples of an object, and the most long-lived soups.
constexpr int longest_census_list = 10'000;

/// Throws `Error` if `vivace::census` would refuse these.
void check_census(std::uint64_t soups, const CensusOptions& options);

/// `vivace::census` as one part of a larger one. Soups that settle before `longest_from` are not
/// listed among the longest-lived, which spares timing them.
Census count_soups(std::uint64_t soups, const CensusOptions& options, std::int64_t longest_from);

} // namespace vivace::detail
