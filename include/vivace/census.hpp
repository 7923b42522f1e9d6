#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vivace/progress.hpp>
#include <vivace/rule.hpp>

namespace vivace {

struct CensusOptions {
    /// Soup number n is the 16 x 16 soup whose seed is this text followed by n in decimal.
    std::string seed{};
    Rule rule{};
    /// The number of the first soup.
    std::uint64_t first = 0;
    /// 0 means the cores that this process may use.
    int threads = 0;
    /// If it cancels, the result covers fewer soups, still from `first` and without a gap.
    ProgressCallback progress{};
};

/// What a range of soups left behind. It is the same for any number of threads.
struct Census {
    struct Object {
        std::string apgcode{};
        /// Empty unless the object has a common name under the rule.
        std::string name{};
        std::uint64_t count = 0;
        /// The lowest number of a soup that makes it.
        std::uint64_t first_soup = 0;

        friend bool operator==(const Object&, const Object&) = default;
    };

    std::uint64_t soups = 0;
    /// The commonest first, then by apgcode.
    std::vector<Object> objects{};
    /// How many of the soups never settled. Nothing of theirs is among the objects.
    std::uint64_t unsettled = 0;
    /// The lowest numbers of such soups, ten at most.
    std::vector<std::uint64_t> unsettled_soups{};

    /// Adds the census of other soups. The order of adding does not matter.
    Census& operator+=(const Census& other);
    friend bool operator==(const Census&, const Census&) = default;
};

/// Runs each of `soups` soups on the unbounded plane until it settles, and counts the objects.
Census census(std::uint64_t soups, const CensusOptions& options = {});

} // namespace vivace
