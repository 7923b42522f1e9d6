#include "commands/census.hpp"

#include <chrono>
#include <limits>

#include <fmt/core.h>

#include "commands/census_report.hpp"
#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

std::vector<Option> census_options() {
    return {{.name = "--soups", .value = "N", .help = "how many soups to run", .required = true},
            {.name = "--seed",
             .value = "TEXT",
             .help = "the soups' seeds are TEXT0, TEXT1 and so on",
             .fallback = "the checkpoint's, else a new one"},
            {.name = "--rule", .value = "RULE", .help = "as in B36/S23", .fallback = "B3/S23"},
            json_option(),
            checkpoint_option(),
            checkpoint_every_option(),
            threads_option(),
            quiet_option()};
}

std::uint64_t soups_wanted(const Arguments& arguments) {
    return arguments.whole("--soups", 0, std::numeric_limits<std::int64_t>::max()).value();
}

/// Where the census starts, or resumes.
detail::SavedCensus open_census(const Arguments& arguments) {
    const detail::Overrides changes = overrides(arguments);
    if (!changes.grid_for({}).is_unbounded()) {
        throw UsageError("--rule: a census runs on the unbounded plane; leave the suffix out");
    }
    const std::optional<std::string> checkpoint = arguments.text("--checkpoint");
    detail::SavedCensus start = detail::resume_census(
        checkpoint, arguments.text("--seed"), changes.rule_for({}), soups_wanted(arguments));
    if (start.census.soups > 0) {
        note(fmt::format("resuming after {} in {}", soups_in_words(start.census.soups),
                         *checkpoint));
    } else if (!arguments.has("--seed")) {
        note(fmt::format("the seed is {0}; give --seed {0} for this census again", start.seed));
    }
    return start;
}

Interrupted census_interrupted(const Arguments& arguments, const detail::SavedCensus& result) {
    const std::string reached = "interrupted after " + soups_in_words(result.census.soups);
    if (const auto checkpoint = arguments.text("--checkpoint")) {
        return Interrupted{fmt::format("{}, which are saved in {}; the same command resumes from "
                                       "there",
                                       reached, *checkpoint)};
    }
    return Interrupted{reached + "; with --checkpoint FILE, a census can be resumed"};
}

} // namespace

void run_census(const Arguments& arguments,
                const std::function<Census(std::uint64_t soups, const CensusOptions&)>& count) {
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
            count(soups - first, {result.seed, result.rule, first, threads, may_go_on});
        if (checkpoint) {
            detail::save_census(result, *checkpoint);
        }
    }
    if (result.census.soups < soups) {
        throw census_interrupted(arguments, result);
    }
    print_census(arguments, result);
}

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
        .run = [](const Arguments& arguments) { run_census(arguments, census); },
    };
}

} // namespace vivace::cli
