// Building large patterns from small ones, and finding them again.
#include <fmt/core.h>

#include <vivace/vivace.hpp>

#include "support/race.hpp"

namespace {

using namespace vivace;

constexpr int spacing = 20;

std::vector<Pattern> gliders(int side) {
    const Pattern glider = parse("glider");
    std::vector<Pattern> all;
    all.reserve(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
        all.push_back(glider.translated(i % side * spacing, i / side * spacing));
    }
    return all;
}

Pattern one_at_a_time(const std::vector<Pattern>& parts) {
    Pattern whole;
    for (const Pattern& part : parts) {
        whole = whole | part;
    }
    bench::require(whole.population() == 5 * std::ssize(parts), "the union");
    return whole;
}

/// What a union costs if each step goes over all that is there.
void merging_at_each_step(const std::vector<Pattern>& parts) {
    Pattern whole;
    for (const Pattern& part : parts) {
        whole = (whole | part).translated(0, 0);
    }
    bench::require(whole.population() == 5 * std::ssize(parts), "the merged union");
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
    const std::vector<Pattern> few = gliders(100);
    const std::vector<Pattern> many = gliders(300);
    const Pattern expected = one_at_a_time(many);
    const std::vector<double> seconds = bench::race(
        {[&] { one_at_a_time(few); }, [&] { one_at_a_time(many); },
         [&] { bench::require(union_of(many) == expected, "union_of"); },
         [&] { bench::require(many[0].tiled(300, 300, spacing, spacing) == expected, "tiled"); },
         [&] { bench::require(count_matches(expected, many[0]) == 90'000, "find"); }},
        3);
    const double merging = bench::time_of([&] { merging_at_each_step(many); });

    fmt::print("90,000 gliders, one at a time: {:.3f} s; merging at each step: {:.2f} s\n",
               seconds[1], merging);
    fmt::print("  their rate, of that with 10,000: {}\n",
               bench::against_target(9 * seconds[0] / seconds[1], 0.8));
    fmt::print("union_of: {:.4f} s, over merging at each step: {}\n", seconds[2],
               bench::against_target(merging / seconds[2], 50));
    fmt::print("tiled: {:.4f} s, over merging at each step: {}\n", seconds[3],
               bench::against_target(merging / seconds[3], 50));
    fmt::print("finding them all: {:.4f} s\n", seconds[4]);
}
