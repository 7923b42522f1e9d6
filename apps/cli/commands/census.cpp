#include "commands/census.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

#include <fmt/core.h>

#include "analysis/census/census.hpp"
#include "analysis/census/haul.hpp"
#include "analysis/census/tally.hpp"
#include "commands/commands.hpp"
#include "commands/soup.hpp"
#include "frame/console.hpp"
#include "job/checkpoint/checkpoint.hpp"
#include "job/output.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

std::vector<OptionGroup> census_options() {
    return {{"Soups",
             {{.name = "--soups",
               .value = "N",
               .help = "how many soups to run",
               .fallback = "as many as --time-limit allows"},
              {.name = "--seed",
               .value = "TEXT",
               .help = "the soups' seeds are TEXT0, TEXT1 and so on",
               .fallback = "the checkpoint's, else a new one"},
              {.name = "--first",
               .value = "N",
               .help = "the number of the first soup",
               .fallback = "0"},
              plain_rule_option,
              {.name = "--size", .value = "WxH", .help = "the size of a soup", .fallback = "16x16"},
              density_option,
              symmetry_option}},
            {"Results",
             {{.name = "--samples",
               .value = "K",
               .help = "list the first K soups that make each object",
               .fallback = "1"},
              {.name = "--longest",
               .value = "K",
               .help = "list the K soups that take longest to settle"},
              {.name = "--haul",
               .value = "FILE",
               .help = "also write the counts as apgsearch's haul file"},
              json_option}},
            {"Options",
             {time_limit_option, checkpoint_option, checkpoint_every_option, threads_option,
              quiet_option}}};
}

std::uint64_t soups_wanted(const Arguments& arguments) {
    if (!arguments.has("--soups") && !arguments.has("--time-limit")) {
        throw UsageError("census needs --soups N, or --time-limit SECONDS");
    }
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    return arguments.whole("--soups", 0, most)
        .value_or(most - arguments.whole("--first", 0, most).value_or(0));
}

CensusOptions census_request(const Arguments& arguments) {
    const Rule rule =
        rule_on_plane(arguments, "a census runs on the unbounded plane; leave the suffix out");
    const auto size = detail::parse_size("--size", arguments.text("--size").value_or("16x16"));
    const auto [symmetry, inflations] = soup_symmetry(arguments, size);
    const auto list_length = [&](std::string_view option, int least) {
        return static_cast<int>(
            arguments.whole(option, least, detail::longest_census_list).value_or(least));
    };
    CensusOptions options{
        .seed = arguments.text("--seed").value_or(""),
        .rule = rule,
        .first = static_cast<std::uint64_t>(
            arguments.whole("--first", 0, std::numeric_limits<std::int64_t>::max()).value_or(0)),
        .width = size.width,
        .height = size.height,
        .density = soup_density(arguments),
        .symmetry = symmetry,
        .inflations = inflations,
        .samples = list_length("--samples", 1),
        .longest = list_length("--longest", 0)};
    as_usage([&] { detail::check_census(soups_wanted(arguments), options); });
    return options;
}

/// Where the census starts, or resumes.
detail::SavedCensus open_census(const Arguments& arguments, CensusOptions options) {
    const int enough_for_haul = std::max(options.samples, detail::haul_samples);
    options.samples = arguments.has("--haul") ? enough_for_haul : options.samples;
    if (const std::optional<std::string> checkpoint = arguments.text("--checkpoint")) {
        if (auto saved = detail::resume_census(*checkpoint, options, !arguments.has("--seed"),
                                               soups_wanted(arguments))) {
            note(fmt::format("resuming after {} in {}", counted(saved->census.soups, "soup"),
                             *checkpoint));
            return std::move(*saved);
        }
        options.samples = enough_for_haul; // One may be asked for later.
    }
    options.seed = seed_for(arguments, "census");
    return {std::move(options)};
}

/// Null without `--haul`. A file that cannot be written is refused before the work.
std::unique_ptr<detail::Sink> open_haul(const Arguments& arguments, std::string_view seed) {
    const std::optional<std::string> file = arguments.text("--haul");
    if (!file) {
        return nullptr;
    }
    if (*file == "-") {
        throw UsageError("--haul: stdout takes the census itself; give a file");
    }
    if (const auto checkpoint = arguments.text("--checkpoint");
        checkpoint && detail::is_same_file(*file, *checkpoint)) {
        throw UsageError("--haul: it would replace the checkpoint; give them different files");
    }
    return detail::open_haul(*file, seed);
}

/// If the haul or the report cannot be written, the other still is.
void give_results(const Arguments& arguments, const CensusOptions& request,
                  const detail::SavedCensus& result, detail::Sink* haul_file) {
    const detail::SavedCensus shown{
        result.options, detail::sum_of({&result.census}, request.samples, request.longest)};
    try {
        if (haul_file != nullptr) {
            haul_file->write(haul(result.census, result.options));
            haul_file->commit();
        }
    } catch (const Error&) {
        print_census(arguments, shown);
        throw;
    }
    print_census(arguments, shown);
}

[[noreturn]] void end_early(const Arguments& arguments, std::uint64_t soups) {
    std::string reached = "after " + counted(soups, "soup");
    if (const auto checkpoint = arguments.text("--checkpoint")) {
        reached += fmt::format(", which are saved in {}; the same command resumes from there",
                               *checkpoint);
    } else {
        reached += "; with --checkpoint FILE, a census can be resumed";
    }
    if (interrupted()) {
        throw Interrupted("interrupted " + reached);
    }
    throw OutOfTime(reached);
}

} // namespace

void run_census(const Arguments& arguments,
                const std::function<decltype(detail::count_soups)>& count) {
    using Clock = std::chrono::steady_clock;
    const std::uint64_t soups = soups_wanted(arguments);
    const int threads = universe_options(arguments).threads;
    const std::chrono::duration<double> interval(checkpoint_seconds(arguments));
    const std::optional<std::string> checkpoint = arguments.text("--checkpoint");
    const CensusOptions request = census_request(arguments);
    const auto lock = checkpoint ? detail::lock_checkpoint(*checkpoint) : nullptr;
    detail::SavedCensus result = open_census(arguments, request);
    const std::unique_ptr<detail::Sink> haul_file = open_haul(arguments, result.options.seed);

    Meter meter(arguments, "soup");
    // A stretch ends at the last soup, on a signal, at the time limit, or when it is time to save.
    // The first also ends soon if soups are slow, to tell whether that is because they explode.
    constexpr std::chrono::milliseconds first_look(400);
    constexpr int few_soups = 500;
    for (bool may_go_on = true, is_first = true; result.census.soups < soups && may_go_on;
         is_first = false) {
        const std::uint64_t done = result.census.soups;
        const Clock::time_point begun = Clock::now();
        CensusOptions options = result.options;
        options.first += done;
        options.threads = threads;
        options.progress = [&](const Progress& progress) {
            may_go_on = meter.update({progress.done + done, soups});
            const Clock::duration taken = Clock::now() - begun;
            const bool is_due = (checkpoint && taken >= interval) ||
                                (is_first && progress.done < few_soups && taken >= first_look);
            return may_go_on && (progress.done == 0 || !is_due);
        };
        result.census += count(soups - done, options, detail::entry_to_longest(result.census));
        may_go_on = may_go_on && !interrupted();
        if (is_first && may_go_on && result.census.soups < soups && result.census.is_explosive()) {
            note(fmt::format("{} looks explosive after {}; such a census is slow",
                             request.rule.to_string(), counted(result.census.soups, "soup")));
        }
        try {
            if (checkpoint) {
                detail::save_census(result, *checkpoint);
            }
        } catch (const Error&) {
            give_results(arguments, request, result, haul_file.get());
            throw;
        }
    }
    give_results(arguments, request, result, haul_file.get());
    if (result.census.soups < soups) {
        end_early(arguments, result.census.soups);
    }
}

Command census_command() {
    return {
        .name = "census",
        .summary = "run random soups and count the objects that they leave",
        .description =
            "Runs random soups on the unbounded plane until each settles, and counts "
            "the objects left, as Catagolue does. It sends nothing anywhere.\nFor a rare "
            "object, the table gives a seed with which 'vivace soup 16x16 --edges none' "
            "makes its soup, given the same rule, density and symmetry.",
        .groups = census_options(),
        .examples = {{"vivace census --soups 100,000", "the common objects of Life"},
                     {"vivace census --soups 1e9 --seed mine --checkpoint mine.census",
                      "a long search, which the same command resumes"},
                     {"vivace census --soups 1e6 --longest 10", "a hunt for methuselahs"},
                     {"vivace census --soups 1e5 --symmetry D8_1 --samples 3",
                      "symmetric soups make rarer objects"},
                     {"vivace census --soups 10000 --rule B36/S23 --json", "HighLife, as JSON"}},
        .run = [](const Arguments& arguments) { run_census(arguments, detail::count_soups); },
    };
}

} // namespace vivace::cli
