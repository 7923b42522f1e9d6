/// Adding to a `Census`. Objects are only appended, which takes no time however many it has, and
/// `rank_objects` then adds up and sorts them.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include <vivace/census.hpp>

namespace vivace::detail {

constexpr std::size_t most_unsettled_listed = 10;

/// How often something was met, and the lowest numbers of soups that make it.
struct Finding {
    std::uint64_t count = 0;
    std::vector<std::uint64_t> soups{};
};

/// Where a census counts something.
enum class Heading : std::uint8_t { object, growth, haul };
inline constexpr std::array all_headings = {Heading::object, Heading::growth, Heading::haul};

struct CensusAccess {
    /// `finding` has a soup.
    static void add(Census& census, Heading heading, const std::string& code,
                    const Finding& finding);
    static std::map<std::string, Finding> findings(const Census& census, Heading heading);
};

/// Of no soups, with lists of these lengths.
Census empty_census(int most_samples, int most_longest);

/// Keeps `soups` in order, without repeats, and no longer than `most`.
void add_sample(std::vector<std::uint64_t>& soups, std::uint64_t number, std::size_t most);
void add_lifespan(Census& census, Census::Lifespan lifespan);
/// Takes time for what `more` holds, however large `sum` is, whose lists keep their limits.
void add_census(Census& sum, const Census& more);
/// Leaves them without names.
void rank_objects(Census& census);
/// Gives them their names, kinds, periods and speeds.
void name_objects(Census& census, const Rule& rule);

/// The earliest settling generation that can still enter its list of the longest-lived soups.
std::int64_t entry_to_longest(const Census& census);

/// Ranked and named, with lists of these lengths, which are no more than those of the parts.
Census sum_of(std::initializer_list<const Census*> parts, int most_samples, int most_longest);

} // namespace vivace::detail
