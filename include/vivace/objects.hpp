#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vivace/identify.hpp>

namespace vivace {

/// One separate part of a pattern, and what it does when it is left alone on the plane.
struct Object {
    /// `still_life`, `oscillator` or `spaceship`; `unknown` for what does not come back.
    Identity::Kind kind = Identity::Kind::unknown;
    /// Empty if the kind is unknown.
    std::string apgcode{};
    /// The common name, where one is known.
    std::string name{};
    /// These three are unset if the kind is unknown.
    std::optional<std::int64_t> period{};
    /// How far it moves in a period.
    std::optional<std::int64_t> dx{};
    std::optional<std::int64_t> dy{};
    /// Of an object that lies across a joined edge, a part is beyond that edge.
    Rect bounds{};
    /// Its cells, where they are, on the unbounded plane.
    Pattern pattern{};
};

/// One line for people, such as `3 x 3 at (0, 0): glider, period 4, heading southeast, xq4_153`.
std::string to_string(const Object& object);

struct ObjectsOptions {
    /// The longest period to look for.
    std::int64_t limit = 1000;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    /// If it cancels, `Cancelled` is thrown.
    ProgressCallback progress{};
};

/// The objects of any pattern, settled or not, in the reading order of their first cells. Between
/// them they hold each live cell once. Throws `Error` on more than 2^24 cells, and on cells that
/// lie more than 2^40 apart.
std::vector<Object> objects(const Pattern& pattern, const ObjectsOptions& options = {});

/// The object that holds the cell, or else the smallest whose bounds do. It looks no farther than
/// 256 cells each way, so it is quick on a pattern of any size.
std::optional<Object> object_at(const Pattern& pattern, const Integer& x, const Integer& y,
                                const ObjectsOptions& options = {});

} // namespace vivace
