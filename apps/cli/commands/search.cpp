#include <vivace/search.hpp>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "core/work.hpp"
#include "frame/console.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"

namespace vivace::cli {
namespace {

constexpr std::int64_t largest_search_number = 1'000'000'000;

SearchOptions search_options(const Arguments& arguments) {
    const UniverseOptions resources = universe_options(arguments);
    const auto move =
        arguments.integers("--move", 2, "the cells rightward and downward in a period, as in 0,1");
    const auto moved = [&](int axis) {
        return detail::parse_whole("--move", move ? (*move)[axis].to_string() : "0",
                                   -largest_search_number, largest_search_number);
    };
    return {.period = *arguments.whole("--period", 1, largest_search_number),
            .dx = moved(0),
            .dy = moved(1),
            .symmetry = arguments.text("--symmetry").value_or("C1"),
            .max_population = arguments.whole("--max-population", 1, largest_search_number),
            .rule =
                rule_on_plane(arguments, "objects are sought on the plane, so leave out the grid"),
            .time_limit = search_time_limit(arguments),
            .threads = resources.threads,
            .memory = resources.memory};
}

/// Nothing means all.
std::optional<std::int64_t> count_wanted(const Arguments& arguments) {
    if (arguments.text("--count") == "all") {
        return std::nullopt;
    }
    const std::int64_t count = arguments.whole("--count", 0, largest_search_number).value_or(1);
    return count == 0 ? std::nullopt : std::optional(count);
}

/// In a row across their motion, far enough apart never to meet.
Pattern side_by_side(std::vector<Pattern> found, const SearchOptions& options, std::int64_t side) {
    const bool downward = std::abs(options.dx) > std::abs(options.dy);
    const std::int64_t pitch = (3 * side) + 4;
    for (std::int64_t i = 0; i < std::ssize(found); ++i) {
        found[i] = found[i].translated(downward ? 0 : i * pitch, downward ? i * pitch : 0);
    }
    return union_of(found);
}

void search_objects(const Arguments& arguments) {
    const auto [width, height] = detail::parse_size("--size", *arguments.text("--size"));
    const SearchOptions options = search_options(arguments);
    const std::optional<std::int64_t> count = count_wanted(arguments);
    std::optional<Output> output;
    if (arguments.has("--output") || arguments.has("--to")) {
        output.emplace(arguments, Format::rle);
    }
    const bool describes = !output || output->file();
    if (!describes && arguments.has("--json")) {
        throw UsageError("--json and --to both want standard output; add -o FILE for the patterns");
    }

    Search search(width, height, options);
    std::vector<Pattern> found;
    const auto write_found = [&] {
        if (output && !found.empty()) {
            output->outlast_signal();
            output->write(side_by_side(found, options, std::max(width, height)), Effort::long_run);
        }
    };
    try {
        Meter meter(arguments, "second");
        for (std::optional<Pattern> object;
             std::ssize(found) != count && (object = search.next(meter.untimed_callback()));) {
            found.push_back(*object);
            if (describes) {
                const Identity identity = identify(*object, {.universe = {.threads = 1}});
                print_line(arguments.has("--json") ? identity_json("search", identity)
                                                         .text("rle", to_string(*object))
                                                         .to_string()
                                                   : to_string(identity));
                flush();
            }
        }
    } catch (...) { // Such as a signal, a closed stdout or too little memory.
        const auto saving = detail::Work::unstoppable();
        write_found();
        throw;
    }
    write_found();
    if (search.is_out_of_time()) {
        throw OutOfTime(fmt::format("with {} found; there may be more", found.size()));
    }
    if (found.empty()) {
        throw Ending(Status::proved_none,
                     fmt::format("there is no such object in a box of {} x {}; a larger --size "
                                 "may have one",
                                 width, height));
    }
    if (count && std::ssize(found) < *count) {
        note(fmt::format("the box has no more than these {}", found.size()));
    }
}

} // namespace

Command search_command() {
    return {
        .name = "search",
        .summary = "search for still lifes, oscillators and spaceships",
        .description = "Finds single objects of exactly the period given, whose every generation "
                       "fits the box, and describes each once. With -o they are also written, side "
                       "by side. The status is 3 if it is proved that there is none.",
        .groups =
            {{"What to find",
              {{.name = "--size", .value = "WxH", .help = "the box", .required = true},
               {.name = "--period", .value = "P", .help = "1 for still lifes", .required = true},
               {.name = "--move",
                .value = "DX,DY",
                .help = "the cells that it moves rightward and downward in a period",
                .fallback = "0,0"},
               {.name = "--symmetry",
                .value = "S",
                .help = "C1, C2, C4, D2, D4, D8, or Catagolue's name, such as D2_+1",
                .fallback = "C1"},
               {.name = "--max-population",
                .value = "N",
                .help = "at most N live cells in some phase"},
               {.name = "--count",
                .value = "K",
                .help = "how many to find; 'all' or 0 for all",
                .fallback = "1"},
               plain_rule_option}},
             {"Options",
              {json_option, output_option, to_option(), time_limit_option, threads_option,
               memory_option, quiet_option}}},
        .examples = {{"vivace search --size 4x4 --period 4 --move 1,1", "the glider"},
                     {"vivace search --size 16x6 --period 3 --move 0,1 -o ship.rle", "a c/3 ship"},
                     {"vivace search --size 5x5 --period 1 --count all", "all small still lifes"}},
        .run = search_objects,
    };
}

} // namespace vivace::cli
