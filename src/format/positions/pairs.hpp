/// Pairs of whole numbers, however they are punctuated: `4 1`, `4,1`, `(4, 1) (5, 1)`,
/// `[[4,1],[5,1]]` or `{"x": 4, "y": 1}`.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace vivace::detail {

struct NumberPair {
    std::string_view x;
    std::string_view y;
    /// Whether words such as `x` or `row` said which is which.
    bool is_labelled = false;
};

/// Visits pairs up to the first flaw, and returns the place of that. An open bracket is one.
std::optional<std::string_view> for_each_pair(std::string_view text,
                                              const std::function<void(const NumberPair&)>& visit);

/// Whether `word` names y, or x; nothing if it names neither.
std::optional<bool> names_y(std::string_view word);

struct PairTally {
    std::int64_t pairs = 0;
    /// Those that are neither 0 nor 1.
    std::int64_t odd_values = 0;
    bool is_labelled = false;
    /// As in `01 10`, which is cells run together.
    bool has_leading_zero = false;

    void add(const NumberPair& pair);
    /// Pairs could also be a narrow matrix, in which one odd value is more likely a typo.
    bool must_be_positions(int states) const {
        return is_labelled || (states == 2 && pairs >= 3 && odd_values >= 2 && !has_leading_zero);
    }
};

/// Up to the first flaw.
PairTally tally_pairs(std::string_view text);

} // namespace vivace::detail
