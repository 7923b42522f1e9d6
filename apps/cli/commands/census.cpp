#include <vivace/census.hpp>

#include <chrono>

#include "commands/commands.hpp"
#include "frame/census_report.hpp"
#include "frame/meter.hpp"
#include "frame/options.hpp"

namespace vivace::cli {
namespace {

void run_census(const Arguments& arguments) {
    using Clock = std::chrono::steady_clock;
    const std::uint64_t soups = soups_wanted(arguments);
    const int threads = universe_options(arguments).threads;
    const std::chrono::duration<double> interval(checkpoint_seconds(arguments));
    const std::optional<std::string> checkpoint = arguments.text("--checkpoint");
    detail::SavedCensus result = open_census(arguments);

    Meter meter(arguments, "soup");
    // Each stretch ends at the last soup, on an interruption, or when it is time to save.
    while (result.census.soups < soups && !interrupted()) {
        const std::uint64_t first = result.census.soups;
        const Clock::time_point begun = Clock::now();
        const auto may_go_on = [&](const Progress& progress) {
            return meter.update({progress.done + first, soups}) &&
                   (!checkpoint || Clock::now() - begun < interval);
        };
        result.census +=
            census(soups - first, {result.seed, result.rule, first, threads, may_go_on});
        if (checkpoint) {
            detail::save_census(result, *checkpoint);
        }
    }
    if (result.census.soups < soups) {
        throw census_interrupted(arguments, result);
    }
    print_census(arguments, result);
}

} // namespace

Command census_command() {
    return {
        .name = "census",
        .summary = "run random soups and count the objects that they leave",
        .description =
            "Runs 16x16 soups on the unbounded plane until each settles, and counts "
            "the objects left, as Catagolue does. It sends nothing anywhere.\nFor a rare "
            "object, the table gives a seed with which 'vivace soup 16x16 --edges none' "
            "makes its soup.",
        .groups = {{"Options", census_options()}},
        .examples = {{"vivace census --soups 100,000", "the common objects of Life"},
                     {"vivace census --soups 1e9 --seed mine --checkpoint mine.census",
                      "a long search, which the same command resumes"},
                     {"vivace census --soups 10000 --rule B36/S23 --json", "HighLife, as JSON"}},
        .run = run_census,
    };
}

} // namespace vivace::cli
