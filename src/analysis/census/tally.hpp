/// A census in the form that is quick to add to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <vivace/census.hpp>

namespace vivace::detail {

/// Counts one more, from soup `number`.
inline void count_in(Census::Finding& finding, std::uint64_t number, std::size_t most_samples) {
    ++finding.count;
    std::vector<std::uint64_t>& soups = finding.soups;
    if (soups.size() < most_samples || number < soups.back()) {
        const auto place = std::ranges::lower_bound(soups, number);
        if (place == soups.end() || *place != number) {
            soups.insert(place, number);
            soups.resize(std::min(soups.size(), most_samples));
        }
    }
}

struct Tally {
    using Findings = std::map<std::string, Census::Finding>;

    static constexpr std::size_t most_unsettled_listed = 10;

    Tally(int samples, int longest_lived) : most_samples(samples), most_longest(longest_lived) {}
    explicit Tally(const Census& census);

    /// Takes time for what `other` holds, however large this one is.
    void add(const Tally& other);
    void add(Census::Lifespan lifespan);
    /// The objects have no names.
    Census to_census() const;

    int most_samples;
    int most_longest;
    std::uint64_t soups = 0;
    Census::Finding unsettled{};
    Findings objects{};
    Findings growth{};
    Findings haul_only{};
    std::vector<Census::Lifespan> longest{};
};

/// Adds the counts, and keeps the lowest `most_samples` soups of each.
void add_findings(Tally::Findings& sum, const Tally::Findings& more, std::size_t most_samples);

/// The earliest settling generation that can still enter a list of the `most` longest-lived soups.
std::int64_t entry_to_longest(const std::vector<Census::Lifespan>& longest, int most);

/// With lists no longer than these.
Census with_limits(Census census, int most_samples, int most_longest);

void name_objects(Census& census, const Rule& rule);

} // namespace vivace::detail
