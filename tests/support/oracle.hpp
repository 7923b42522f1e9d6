/// What the tests share: random inputs, pictures, and a Life that shares no code with the engines.
#pragma once

#include <functional>
#include <iosfwd>
#include <random>
#include <string>
#include <vector>

#include <vivace/pattern.hpp>
#include <vivace/universe.hpp>

#include "kernel/simd.hpp"

namespace vivace {

/// Lets GoogleTest show a pattern as a picture.
void PrintTo(const Pattern& pattern, std::ostream* out);

namespace test {

using Matrix = std::vector<std::vector<int>>;
using Random = std::mt19937_64;

/// From `low` to `high`, both included; the same on every standard library.
std::int64_t between(Random& random, std::int64_t low, std::int64_t high);

/// Rows of `.` for dead and anything else for alive.
Matrix from_picture(const std::vector<std::string>& rows);
Matrix random_matrix(Random& random, std::int64_t width, std::int64_t height, double density = 0.5);
/// The cells of `matrix` on `grid`, with its top-left at (0, 0).
Pattern pattern_of(const Matrix& matrix, const Rule& rule = {}, const Grid& grid = {});

/// Life, a Life-like rule or a MAP rule, a third of the time each.
Rule random_rule(Random& random, bool allow_b0 = true);
/// A bounded grid of any topology. A sphere is square, so it takes the width for both sides.
Grid random_grid(Random& random, std::int64_t width, std::int64_t height);

/// The next generation, computed cell by cell into a second matrix.
Matrix naive_step(const Matrix& board, const Rule& rule = {}, Edges edges = Edges::dead);

/// `pattern` after `generations` on a new universe.
Pattern advanced(const Pattern& pattern, const Integer& generations,
                 const UniverseOptions& options = {.engine = Engine::reference});

/// Calls `check` with each instruction set of this machine forced in turn.
void for_each_simd(const std::function<void()>& check);

} // namespace test
} // namespace vivace
