#include "commands/commands.hpp"
#include "job/streamed_run.hpp"
#include "options/description.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

void describe_sources(const Arguments& arguments) {
    UniverseOptions options = universe_options(arguments);
    Reporter reporter(arguments);
    const ReadOptions reading = read_options(arguments);
    const detail::Overrides changes = overrides(arguments);
    for_each_source_name(arguments, [&](const std::string& name) {
        if (auto board = detail::board_to_stream(name, reading, changes, options)) {
            detail::StreamedRun run(name, std::move(*board), options);
            run.prepare(
                {.last = run.generation() + goal(arguments, 0).generations_from(run.generation()),
                 .stops_on_the_way =
                     arguments.has("--time-limit") || Stages(arguments).is_series()},
                0);
            return reporter.report(run, {name, Format::pbm, run.header().rule, run.header().grid});
        }
        for (Source& source : load_picked(name, arguments, changes)) {
            draw_seed(options, source.pattern);
            const Description description{source.name, source.format, source.pattern.rule(),
                                          source.pattern.grid()};
            detail::PatternRun run(std::move(source.pattern), options);
            reporter.report(run, description);
        }
    });
}

} // namespace

Command info_command() {
    const Option every{.name = "--every",
                       .value = "K",
                       .help =
                           "report the first generation, every Kth after it and the last, as CSV"};
    const Option doubling{.name = "--doubling",
                          .help = "as --every, but after 0, 1, 2, 4, 8... generations"};
    return {
        .name = "info",
        .summary = "advance patterns and describe them",
        .description = "Describes each pattern, after advancing it if asked: its rule, grid, "
                       "generation, population and bounds. All numbers are exact.",
        .operand = source_operand(Operand::Count::any),
        .groups = {{"Options",
                    {generations_option("0"), until_option, every, doubling, json_option,
                     time_limit_option, quiet_option}},
                   source_options(),
                   random_options(),
                   engine_options()},
        .examples = {{"vivace info gosper-gun -n 1e100", "the population, far ahead"},
                     {"vivace info *.rle --json", "one line of JSON for each file"},
                     {"vivace info r-pentomino -n 1103 --every 1 > history.csv",
                      "the population and bounds of every generation"},
                     {"vivace info acorn -n 1e30 --doubling --time-limit 5",
                      "as far as five seconds go"}},
        .run = describe_sources,
    };
}

} // namespace vivace::cli
