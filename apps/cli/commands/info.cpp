#include <chrono>

#include "commands/commands.hpp"
#include "options/description.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

void describe_sources(const Arguments& arguments) {
    const detail::Goal wanted = goal(arguments, 0);
    const UniverseOptions options = universe_options(arguments);
    Reporter reporter(arguments);

    for_each_source(arguments, [&](Source source) {
        const Integer first = source.pattern.generation();
        const Integer last = first + wanted.generations_from(first);
        Universe universe(std::move(source.pattern), options);
        Description description{.source = source.name,
                                .format = source.format,
                                .rule = universe.rule(),
                                .grid = universe.grid()};
        Meter meter(arguments, "generation");
        meter.drop_guard();
        reporter.report(first, last, [&](const Integer& generation) {
            const auto begun = std::chrono::steady_clock::now();
            advance_to(universe, generation, meter, first, last);
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
            description.seconds += taken.count();
            description.generation = universe.generation();
            description.engine = universe.engine();
            description.population = universe.population();
            description.bounds = universe.bounds();
            description.digest = reporter.shows_digest() ? universe.snapshot().digest() : 0;
            return description;
        });
    });
}

} // namespace

Command info_command() {
    return {
        .name = "info",
        .summary = "advance patterns and describe them",
        .description = "Describes each pattern, after advancing it if asked: its rule, grid, "
                       "generation, population and bounds. All numbers are exact.",
        .operand = source_operand(Operand::Count::any),
        .groups = {{"Options",
                    {generations_option("0"), until_option(), every_option(), json_option(),
                     quiet_option()}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace info gosper-gun -n 10^100", "the population, far ahead"},
                     {"vivace info *.rle --json", "one line of JSON for each file"},
                     {"vivace info r-pentomino -n 1103 --every 1 > history.csv",
                      "the population and bounds of every generation"}},
        .run = describe_sources,
    };
}

} // namespace vivace::cli
