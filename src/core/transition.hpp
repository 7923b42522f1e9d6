/// A rule as it acts on stored cells.
///
/// Under a B0 rule empty space comes alive, so patterns store the cells that differ from the
/// background, as Golly does. Either the background stays alive for ever, or it flashes, and
/// then even and odd generations need different tables. Both ways, empty storage stays empty.
#pragma once

#include <bitset>

#include <vivace/rule.hpp>

namespace vivace::detail {

/// Next states, indexed as in `Rule::next`. Entry 0 is always clear.
using Transition = std::bitset<512>;

constexpr unsigned neighbourhood_count = 512;
constexpr unsigned centre_bit = 1U << 4U;

/// Whether even and odd generations have different transitions.
inline bool alternates(const Rule& rule) {
    return rule.has_b0() && !rule.next(neighbourhood_count - 1);
}

/// The transition that leads from an even (or odd) generation to the next.
inline Transition stored_transition(const Rule& rule, bool from_odd_generation) {
    const bool inverted_before = rule.has_b0() && (!alternates(rule) || from_odd_generation);
    const bool inverted_after = rule.has_b0() && (!alternates(rule) || !from_odd_generation);
    Transition transition;
    for (unsigned stored = 0; stored < neighbourhood_count; ++stored) {
        const unsigned actual = inverted_before ? neighbourhood_count - 1 - stored : stored;
        transition[stored] = rule.next(actual) != inverted_after;
    }
    return transition;
}

} // namespace vivace::detail
