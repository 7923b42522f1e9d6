/// Finds a period too long to step through, in about its square root of steps.
///
/// The main run goes a generation at a time, and notes the population and size of each. A second
/// run, on HashLife, leaps ahead by as many generations as have been noted. If the pattern has a
/// period, then the first leap to pass it lands on a copy of a noted generation, whatever the
/// period is. The main run keeps a quarter of the time, so the leaps grow as the search goes on.
///
/// A note only suggests a period, which is confirmed by comparing cells. If notes prove too much
/// alike, they are begun again with a digest in each, which is dearer.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "analysis/identify/inquiry.hpp"

namespace vivace::detail {

class LeapSearch {
public:
    explicit LeapSearch(Inquiry& inquiry);

    /// Takes each generation of the main run in turn, and leaps if there is time in hand.
    std::optional<Identity> examine(const Universe& universe, std::int64_t elapsed);

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Identity> leap_until(Clock::time_point deadline);
    std::optional<Identity> examine_landing();
    std::optional<Identity> confirm(std::int64_t period, const Pattern& landed);
    std::uint64_t full_note_of(const Universe& universe, const Rect& bounds) const;

    Inquiry& inquiry_;
    Integer most_cells_;
    Integer widest_;
    /// Hashes of the sizes alone, which HashLife gives far more cheaply than a population.
    std::unordered_set<std::uint64_t> sizes_;
    /// Generations of the main run, by a hash of their population and size.
    std::unordered_multimap<std::uint64_t, std::int64_t> notes_;
    bool notes_digests_ = false;
    int false_alarms_ = 0;
    std::int64_t elapsed_ = 0;

    std::optional<Universe> ahead_;
    bool has_given_up_ = false;
    /// Where the leap under way ends.
    std::int64_t landing_ = 0;
    Clock::time_point started_ = Clock::now();
    Clock::duration spent_leaping_{};
};

} // namespace vivace::detail
