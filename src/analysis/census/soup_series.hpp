/// The numbered soups of a census.
#pragma once

#include <cstdint>

#include <vivace/census.hpp>

#include "analysis/soup/symmetry.hpp"

namespace vivace::detail {

class SoupSeries {
public:
    /// Throws `Error` unless a census can run such soups.
    static void check(const CensusOptions& options);

    explicit SoupSeries(const CensusOptions& options) : options_(options) {}

    /// How many cells a soup spans, alive or dead.
    std::int64_t area() const;
    Shape cells(std::uint64_t number) const;

private:
    const CensusOptions& options_;
};

} // namespace vivace::detail
