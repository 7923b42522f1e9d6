/// A two-state rule over the 3 x 3 neighbourhood, as it acts on stored cells. The kernels take
/// this type and no other, so every place that assumes such a rule has to convert to it.
///
/// Under a B0 rule empty space comes alive, so patterns store the cells that differ from the
/// background, as Golly does. Either the background stays alive for ever, or it flashes, and
/// then even and odd generations need different tables. Both ways, empty storage stays empty.
#pragma once

#include <bitset>

#include "core/rule/traits.hpp"

namespace vivace::detail {

/// Next states, indexed as in `Rule::next`. Entry 0 is always clear.
using Transition = std::bitset<512>;

constexpr unsigned neighbourhood_count = 512;

/// The bit of a neighbourhood for the neighbour at (dx, dy).
constexpr unsigned neighbour_bit(std::int64_t dx, std::int64_t dy) {
    return 1U << (4 - dx - (3 * dy));
}
constexpr unsigned centre_bit = neighbour_bit(0, 0);

class TwoStateRule {
public:
    static constexpr RuleNeeds needs{.in_words = "two-state rules over the 3 x 3 neighbourhood",
                                     .forms = forms::bits,
                                     .longest_time_period = 2,
                                     .allows_live_background = true};
    static bool takes(const Rule& rule) { return suits(rule, needs); }

    /// Throws `Error` on any other rule, so that none is ever run as if it were Life-like.
    explicit TwoStateRule(const Rule& rule = {}) : rule_(rule) { require(rule, needs, "this"); }

    const Rule& rule() const { return rule_; }
    bool is_life() const { return rule_ == Rule(); }
    bool alternates() const { return detail::alternates(rule_); }

    /// What leads from an even (or odd) generation to the next.
    Transition transition(bool from_odd_generation) const {
        const bool inverted_before = rule_.has_b0() && (!alternates() || from_odd_generation);
        const bool inverted_after = rule_.has_b0() && (!alternates() || !from_odd_generation);
        Transition transition;
        for (unsigned stored = 0; stored < neighbourhood_count; ++stored) {
            const unsigned actual = inverted_before ? neighbourhood_count - 1 - stored : stored;
            transition[stored] = rule_.next(actual) != inverted_after;
        }
        return transition;
    }

    friend bool operator==(const TwoStateRule&, const TwoStateRule&) = default;

private:
    Rule rule_;
};

} // namespace vivace::detail
