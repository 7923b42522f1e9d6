#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/integer.hpp>
#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>
#include <vivace/universe.hpp>

namespace vivace {

/// One sort of object, and how many there are of it.
struct ObjectCount {
    std::string apgcode{};
    /// Empty unless the object has a common name under the rule.
    std::string name{};
    std::uint64_t count = 0;

    friend bool operator==(const ObjectCount&, const ObjectCount&) = default;
};

/// What a pattern is. Whatever does not apply to its kind is unset or empty.
struct Identity {
    enum class Kind : std::uint8_t {
        empty,
        still_life,
        oscillator,
        spaceship,
        dies,
        settles,
        grows,
        explodes,
        unknown
    };

    Kind kind = Kind::unknown;
    /// Of the pattern, of what it settles into, or of its growth.
    std::optional<Integer> period{};
    /// How far a spaceship, or the recurring part of a growing pattern, moves in a period.
    std::optional<Integer> dx{};
    std::optional<Integer> dy{};
    /// Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`.
    std::string speed{};
    std::string apgcode{};
    /// The common name, where one is known.
    std::string name{};
    /// Over one period.
    std::optional<Integer> min_population{};
    std::optional<Integer> max_population{};
    /// The mean number of cells that change in a generation.
    std::optional<double> heat{};
    /// The generation at which it is empty, or from which it repeats.
    std::optional<Integer> settles_at{};
    /// What it settles into, escaping spaceships included, or what it consists of, if it is
    /// periodic and several objects. The commonest come first.
    std::vector<ObjectCount> objects{};
    /// The cells that a growing pattern gains in a period.
    std::optional<Integer> growth{};
    /// In a sentence: what shows that it grows or explodes, or why it is unknown.
    std::string evidence{};
    /// The rules with the fewest and the most births and survivals in which it runs as it does.
    std::optional<Rule> min_rule{};
    std::optional<Rule> max_rule{};
    /// The generations after which it first comes back, if it may be turned or mirrored.
    std::optional<Integer> mod{};
    /// Of the cells that are ever alive, the share that are not always so.
    std::optional<double> volatility{};
    /// As Catagolue names it, such as `C1` or `D4_+2`.
    std::string symmetry{};
};

/// The name in words, such as `still life`.
std::string_view to_string(Identity::Kind kind);
/// One line for people, such as `glider: c/4 diagonal spaceship, period 4, ...`.
std::string to_string(const Identity& identity);

struct IdentifyOptions {
    /// The generations to look ahead before answering `unknown`. Above the default, periods are
    /// also sought by leaps.
    Integer limit = 100'000;
    UniverseOptions universe{};
    /// If it cancels, the answer is `unknown`.
    ProgressCallback progress{};
};

/// Runs a copy of `pattern` until it is clear what it is.
Identity identify(const Pattern& pattern, const IdentifyOptions& options = {});

/// The 102 isotropic rules that differ from `rule` in one birth or one survival, such as `B3-q/S23`
/// from Life. Throws `Error` unless it is an isotropic Life-like or Generations rule.
std::vector<Rule> rules_near(const Rule& rule);

} // namespace vivace
