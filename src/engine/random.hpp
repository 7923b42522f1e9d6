/// What can take random updates, and their seeds. dense/dice.hpp makes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vivace/grid.hpp>
#include <vivace/random.hpp>
#include <vivace/rule.hpp>

namespace vivace::detail {

/// A whole message, or empty if such a job can take random updates.
std::string why_not_random(const Rule& rule, const Grid& grid);
/// Throws `Error` with that, if there are any, and on a chance that is not from 0 to 1.
void check_random(const RandomUpdates& random, const Rule& rule, const Grid& grid);
/// Throws `Error` if there are any. `what` is a subject, such as `identifying`.
void refuse_random(const RandomUpdates& random, std::string_view what);

/// With a fresh seed if it lacks one, and with no seed if nothing is random.
RandomUpdates seeded(RandomUpdates random);
/// A number below 2^64 stands for itself, and any other text for a hash of it.
std::uint64_t seed_of(std::string_view text);

} // namespace vivace::detail
