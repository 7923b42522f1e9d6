/// Timing on a noisy machine: the sides of a ratio take turns, and the best time of each counts.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vivace::bench {

/// Wall-clock seconds.
double time_of(const std::function<void()>& work);

/// Each side's best time over `rounds` turns.
std::vector<double> race(const std::vector<std::function<void()>>& sides, int rounds);

/// Such as `1.92x (target 1.8x: met)`.
std::string against_target(double ratio, double target);

/// Ends the benchmark with an error unless a timed result was right.
void require(bool is_right, const std::string& what);

} // namespace vivace::bench
