// What it costs to look at a run on the plane: population, bounds, views and the envelope.
#include <algorithm>
#include <cstdio>
#include <string>

#include <vivace/vivace.hpp>

#include "support/race.hpp"

namespace vivace::bench {
namespace {

constexpr int rounds = 3;

void report(const std::string& job, double seconds, double plain_seconds, double most) {
    const double ratio = seconds / plain_seconds;
    std::printf("%-66s %8.2f ms %5.2fx as long (target %.3gx: %s)\n", job.c_str(), seconds * 1e3,
                ratio, most, ratio <= most ? "met" : "MISSED");
}

Pattern on_plane(Pattern pattern) {
    pattern.set_grid({});
    return pattern;
}

Pattern lidka() {
    return parse("x = 9, y = 15\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!");
}

template <class Look>
Integer run_in_steps(const Pattern& start, Engine engine, int generations, int step,
                     const Look& look) {
    Universe universe(start, {.engine = engine, .threads = 1});
    for (int done = 0; done < generations; done += step) {
        universe.advance(step);
        look(universe);
    }
    return universe.population();
}

void look_away(const Universe& /*universe*/) {}

void look_at_totals(const Universe& universe) {
    require(universe.population() > 0 && universe.bounds().has_value(), "a pattern died");
}

void race_queries(const std::string& name, const Pattern& start, Engine engine, int generations) {
    std::vector<Integer> populations(5);
    const auto side = [&](std::size_t index, int step, auto look) {
        return [&, index, step, look] {
            populations[index] = run_in_steps(start, engine, generations, step, look);
        };
    };
    const auto times =
        race({side(0, generations, look_away), side(1, 1, look_away), side(2, 1, look_at_totals),
              side(3, 50, look_at_totals), side(4, 25, look_at_totals)},
             rounds);
    require(std::ranges::count(populations, populations[0]) == 5, name);
    const std::string job = name + " on " + std::string(to_string(engine)) + ": ";
    report(job + "population and bounds, over advance(1)", times[2], times[1], 2);
    // HashLife gains by long steps, which is no fault of the short ones.
    if (engine != Engine::hash) {
        report(job + "both at every generation, over one call", times[2], times[0], 3);
        report(job + "both at every 50th, over one call", times[3], times[0], 3);
        report(job + "both at every 25th, over one call", times[4], times[0], 3);
    }
}

void race_envelope() {
    constexpr int generations = 29'000;
    Pattern all;
    const auto count = [](const Universe& universe) {
        require(universe.population() > 0, "Lidka");
    };
    const auto times =
        race({[&] { all = envelope(lidka(), generations, {.threads = 1}); },
              [&] { run_in_steps(lidka(), Engine::automatic, generations, 1, count); }},
             rounds);
    Universe check(lidka());
    for (int done = 0; done < generations; done += 1000) {
        check.advance(1000);
        require((check.snapshot() - all).population() == 0, "Lidka's envelope");
    }
    report("the envelope of Lidka, over its population series", times[0], times[1], 5);
}

void race_board_on_plane(std::int64_t side, const Rule& rule, int generations, double target) {
    Pattern start = on_plane(soup(side, side, {.seed = "plane"}));
    start.set_rule(rule);
    Integer on_auto;
    Integer on_tiles;
    const auto times = race(
        {[&] {
             on_auto = run_in_steps(start, Engine::automatic, generations, generations, look_away);
         },
         [&] {
             on_tiles = run_in_steps(start, Engine::sparse, generations, generations, look_away);
         }},
        rounds);
    require(on_auto == on_tiles, "a soup on the plane");
    std::printf("a soup of side %4d, %s, %d generations: auto over sparse %s\n",
                static_cast<int>(side), rule.to_string().c_str(), generations,
                against_target(times[1] / times[0], target).c_str());
}

} // namespace
} // namespace vivace::bench

int main() {
    using namespace vivace;
    using namespace vivace::bench;
    const Pattern large = on_plane(soup(1024, 1024, {.seed = "watched"}));
    for (const Engine engine : {Engine::sparse, Engine::automatic}) {
        race_queries("Lidka", lidka(), engine, 30'000);
        race_queries("a soup", large, engine, 5000);
    }
    race_queries("Lidka", lidka(), Engine::hash, 3000);
    race_envelope();
    race_board_on_plane(4096, "B3/S23", 500, 2);
    race_board_on_plane(2048, "B3/S23", 5000, 1 / 1.5);
    race_board_on_plane(1024, "B3678/S34678", 2000, 1);
    race_board_on_plane(64, "B2/S", 1000, 1);
}
