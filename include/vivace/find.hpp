#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>

namespace vivace {

/// One place where a pattern occurs in another.
struct Match {
    /// Turns are clockwise. `transpose` swaps x and y; `antitranspose` also negates both. The
    /// last eight are for hexagons, where `transpose_60` is `transpose` and then `rotate_60`.
    enum class Orientation : std::uint8_t {
        identity,
        rotate_90,
        rotate_180,
        rotate_270,
        flip_x,
        flip_y,
        transpose,
        antitranspose,
        rotate_60,
        rotate_120,
        rotate_240,
        rotate_300,
        transpose_60,
        transpose_120,
        transpose_240,
        transpose_300
    };

    Rect bounds{};
    /// The pattern sought is advanced by `phase` generations, and then turned. Where several ways
    /// give the same cells, this is the lowest phase, and then the first orientation.
    Orientation orientation = Orientation::identity;
    std::int64_t phase = 0;

    friend bool operator==(const Match&, const Match&) = default;
};

std::string_view to_string(Match::Orientation orientation);

struct FindOptions {
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    /// Returning false from it throws `Cancelled`.
    ProgressCallback progress{};
};

/// Where the live cells of `what` occur in `pattern` with every cell beside them dead, in reading
/// order. All orientations count that the rule allows, and all phases if `what` repeats within
/// 1,000 generations under the rule of `pattern`.
std::vector<Match> find_matches(const Pattern& pattern, const Pattern& what,
                                const FindOptions& options = {});
/// How many there are, even where they are too many to list.
Integer count_matches(const Pattern& pattern, const Pattern& what, const FindOptions& options = {});
/// Swaps each for `with`, which is advanced, turned and moved just as `what` was.
Pattern replace_matches(const Pattern& pattern, const Pattern& what, const Pattern& with,
                        const FindOptions& options = {});

} // namespace vivace
