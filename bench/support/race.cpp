#include "support/race.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <limits>

#include <fmt/core.h>

namespace vivace::bench {

double time_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> race(const std::vector<std::function<void()>>& sides, int rounds) {
    std::vector<double> best(sides.size(), std::numeric_limits<double>::infinity());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t side = 0; side < sides.size(); ++side) {
            best[side] = std::min(best[side], time_of(sides[side]));
        }
    }
    return best;
}

std::string against_target(double ratio, double target) {
    return fmt::format("{:#.3g}x (target {:.3g}x: {})", ratio, target,
                       ratio >= target ? "met" : "MISSED");
}

void require(bool is_right, const std::string& what) {
    if (!is_right) {
        fmt::print(stderr, "wrong result: {}\n", what);
        std::exit(1);
    }
}

} // namespace vivace::bench
