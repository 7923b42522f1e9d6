// Soups per second in Life, against the gate limit, and the gain from a second thread.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <vivace/census.hpp>
#include <vivace/identify.hpp>
#include <vivace/soup.hpp>

#include "support/gate_limit.hpp"
#include "support/race.hpp"

namespace {

using namespace vivace;

constexpr std::uint64_t soups = 100'000;
constexpr double soups_per_gate_limit = 10'000 / 210e9;

/// `identify` reaches the same objects by another road, on the general engines.
bool agrees_with_identify(std::uint64_t count) {
    std::map<std::string, std::uint64_t> difference;
    for (const Census::Object& object : census(count, {.seed = "bench"}).objects) {
        difference[object.apgcode] = object.count;
    }
    for (std::uint64_t number = 0; number < count; ++number) {
        Pattern pattern = soup(16, 16, {.seed = "bench" + std::to_string(number)});
        pattern.set_grid({});
        for (const ObjectCount& object : identify(pattern).objects) {
            difference[object.apgcode] -= object.count;
        }
    }
    return std::ranges::all_of(difference, [](const auto& entry) { return entry.second == 0; });
}

} // namespace

int main() {
    double gate_limit = 0;
    Census alone;
    Census shared;
    const std::vector<double> seconds =
        bench::race({[&] { gate_limit = std::max(gate_limit, bench::measure_gate_limit()); },
                     [&] { alone = census(soups, {.seed = "bench", .threads = 1}); },
                     [&] { shared = census(soups, {.seed = "bench", .threads = 2}); }},
                    3);
    bench::require(alone.soups == soups && alone == shared, "two threads count as one does");
    bench::require(agrees_with_identify(100), "the census agrees with identify");

    const double rate = soups / seconds[1];
    fmt::print("gate limit   {:.0f}e9 cell updates/s\n", gate_limit / 1e9);
    fmt::print("one thread   {:.0f} soups/s; against 10,000 per 210e9 of gate limit, {}\n", rate,
               bench::against_target(rate / (gate_limit * soups_per_gate_limit), 1));
    fmt::print("two threads  {:.0f} soups/s; {}\n", soups / seconds[2],
               bench::against_target(seconds[1] / seconds[2], 1.9));
}
