/// One thread's part in a census: it runs batches of soups, and says what they left.
///
/// When a soup settles is known at first only as a bound, the generation at which that was proved.
/// So the soups of a batch are timed exactly in falling order of their bounds, and only for as long
/// as a bound could still enter the list of the longest-lived. Soon hardly any can.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "analysis/census/growth_labels.hpp"
#include "analysis/census/soup_run.hpp"
#include "analysis/census/tally.hpp"

namespace vivace::detail {

SoupOptions options_of_soup(const CensusOptions& options, std::uint64_t number);
/// How many cells each soup spans, alive or dead.
std::int64_t soup_area(const CensusOptions& options);

class Counter {
public:
    /// Once it has been stopped, it is of no more use.
    explicit Counter(const CensusOptions& options);

    /// Its objects are not ranked.
    Census count(std::uint64_t first, std::uint64_t size, std::int64_t longest_from);
    std::size_t shapes_remembered() const { return catalogue_.size() + labeller_.size(); }

private:
    /// A soup that may be among the longest-lived.
    struct Candidate {
        std::uint64_t number;
        std::int64_t proved_at;
        Ash ash;
    };

    Shape soup(std::uint64_t number) const;
    void count_settled(SoupRun& run, std::uint64_t number, Census& tally);
    void count_unsettled(const SoupRun& run, std::uint64_t number, Census& tally);
    void time_candidates(std::int64_t longest_from, Census& tally);

    const CensusOptions& options_;
    /// Catagolue does that in Life alone, and not for large soups.
    bool labels_whole_soups_;
    Catalogue catalogue_;
    SmallAsh small_ash_{catalogue_};
    GrowthLabeller labeller_{catalogue_};
    std::deque<SoupRun> runs_;
    /// Of this batch, by the catalogue's index, and the indices that are in use.
    std::vector<Finding> findings_;
    std::vector<std::size_t> found_;
    std::vector<Candidate> candidates_;
};

} // namespace vivace::detail
