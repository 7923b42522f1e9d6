#pragma once

#include <cstdint>
#include <optional>

#include <vivace/standard.hpp>

namespace vivace {

/// Chance in each generation of a board, under a two-state rule over the 3 x 3 neighbourhood.
/// Both chances are rounded to multiples of 2^-32. docs/random.md specifies the generator.
struct RandomUpdates {
    /// The chance that a cell follows the rule. Otherwise it stays as it is.
    double synchrony = 1;
    /// The chance that it is then flipped.
    double noise = 0;
    /// One seed always gives the same cells. With none, each call or `Universe` draws its own.
    std::optional<std::uint64_t> seed{};

    constexpr bool is_random() const { return synchrony != 1 || noise != 0; }

    friend bool operator==(const RandomUpdates&, const RandomUpdates&) = default;
};

} // namespace vivace
