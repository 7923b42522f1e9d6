#include <vivace/search.hpp>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "job/output.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"
#include "pattern/origin.hpp"

namespace vivace::cli {
namespace {

std::string in_cells(std::int64_t count, std::string_view kind = "") {
    return fmt::format("{} {}cell{}", count, kind, count == 1 ? "" : "s");
}

[[noreturn]] void report_none(const Parent& parent, const ParentOptions& options, bool is_board) {
    const std::string back =
        options.generations == 1 ? "" : fmt::format(" {} generations back", options.generations);
    if (parent.outcome == Parent::Outcome::none_within_margin) {
        throw Ending(Status::proved_none,
                     fmt::format("there is no parent{} within a margin of {}; a wider --margin "
                                 "may have one, and --orphan can prove that none has",
                                 back, in_cells(parent.margin)));
    }
    throw Ending(Status::proved_none,
                 fmt::format("there is no parent{} at all{}{}", back,
                             is_board && !options.orphan ? " on this board" : "",
                             options.generations == 1 ? ": it is a Garden of Eden" : ""));
}

void write_parent(const Arguments& arguments) {
    if (arguments.has("--margin") && arguments.has("--orphan")) {
        throw UsageError("--orphan leaves all around the pattern free, so leave out --margin");
    }
    const UniverseOptions resources = universe_options(arguments);
    ParentOptions options{.generations = arguments.whole("--generations", 0, 1000).value_or(1),
                          .margin = arguments.whole("--margin", 0, 1000),
                          .orphan = arguments.has("--orphan"),
                          .time_limit = search_time_limit(arguments),
                          .threads = resources.threads,
                          .memory = resources.memory};
    const Source source = load_source(arguments);
    const Pattern target = detail::subject_of(source.pattern);
    Output output(arguments, source.format);
    output.check_holds(target);

    Parent parent = [&] {
        Meter meter(arguments, "second");
        options.progress = meter.untimed_callback();
        return find_parent(target, options);
    }();
    const bool is_late = parent.outcome == Parent::Outcome::out_of_time;
    const bool replaces_source = output.file() && detail::was_read_from(target, *output.file());
    std::string place;
    if (parent.pattern && replaces_source && is_late) { // A miss does not lead back to the source.
        place = " to " +
                detail::rescue_beside(*output.file(), *parent.pattern, output.format()).string();
    } else if (parent.pattern) {
        if (replaces_source) {
            parent.pattern->set_comments(target.comments());
        }
        output.write(*parent.pattern, Effort::long_run);
    }
    if (is_late) {
        throw OutOfTime(parent.pattern
                            ? fmt::format("with no parent yet; the nearest miss, which was "
                                          "written{}, has {}",
                                          place, in_cells(parent.wrong_cells, "wrong "))
                            : "with no parent yet; there may still be one");
    }
    if (parent.outcome != Parent::Outcome::found) {
        report_none(parent, options, source.pattern.grid().is_board());
    }
}

} // namespace

Command parent_command() {
    Option generations = generations_option("1");
    generations.help = "go back by exactly N";
    const Option margin{.name = "--margin",
                        .value = "M",
                        .help = "on the plane, stay within M cells of the pattern's bounds",
                        .fallback = "widens by itself"};
    const Option orphan{.name = "--orphan",
                        .help = "leave all outside the bounds free, to prove a Garden of Eden"};
    return {
        .name = "parent",
        .summary = "run a pattern backward",
        .description = "Writes a pattern that becomes SOURCE, with nothing left over. The status "
                       "is 3 if it is proved that there is none. If --time-limit comes first it "
                       "is 4, and on a board the nearest miss is written.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {generations, margin, orphan, output_option, to_option(), time_limit_option,
                     threads_option, memory_option, quiet_option}},
                   source_options()},
        .examples = {{"vivace parent \"[[0,0,0],[1,1,1],[0,0,0]]\"", "the generation before"},
                     {"vivace parent word.cells -n 3 -o noise.rle", "three generations before"},
                     {"vivace parent garden.rle --orphan", "prove that nothing leads to it"}},
        .run = write_parent,
    };
}

} // namespace vivace::cli
