#include "commands/commands.hpp"
#include "options/description.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

void describe_sources(const Arguments& arguments) {
    const UniverseOptions options = universe_options(arguments);
    Reporter reporter(arguments);
    for_each_source(arguments, [&](Source source) {
        const Description description{source.name, source.format, source.pattern.rule(),
                                      source.pattern.grid()};
        detail::PatternRun run(std::move(source.pattern), options);
        reporter.report(run, description);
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
