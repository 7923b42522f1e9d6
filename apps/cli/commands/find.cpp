#include <vivace/find.hpp>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/description.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"
#include "pattern/origin.hpp"

namespace vivace::cli {
namespace {

std::string match_line(const Match& match, bool as_json) {
    if (as_json) {
        return JsonObject()
            .raw("bounds", bounds_json(match.bounds))
            .text("orientation", to_string(match.orientation))
            .integer("phase", match.phase)
            .to_string();
    }
    return fmt::format("{}, {}, phase {}", bounds_in_words(match.bounds),
                       to_string(match.orientation), match.phase);
}

void check_find_usage(const Arguments& arguments) {
    const bool replaces = arguments.has("--replace");
    if (replaces && (arguments.has("--json") || arguments.has("--count"))) {
        throw UsageError("--replace: it writes a pattern, so leave out --json and --count");
    }
    if (!replaces && (arguments.has("--output") || arguments.has("--to"))) {
        throw UsageError(
            "--output and --to are for a pattern, so add --replace, or leave them out");
    }
}

void find_in_source(const Arguments& arguments) {
    check_find_usage(arguments);
    const std::vector<std::string>& names = arguments.operands();
    const ReadOptions reading = read_options(arguments);
    const Source source =
        load_named_source(names.size() == 2 ? names[1] : "-", reading, overrides(arguments));
    const auto load_small = [&](const std::string& name) {
        ReadOptions plain = reading;
        plain.format.reset();
        plain.pick = 0;
        plain.image = {};
        return load_named_source(name, plain, {}).pattern;
    };
    const Pattern what = load_small(names[0]);
    const auto metered = [&](const auto& work) {
        Meter meter(arguments, "form");
        auto result = work(FindOptions{reading.memory, meter.callback()});
        throw_if_interrupted();
        return result;
    };

    if (const auto name = arguments.text("--replace")) {
        const Pattern with = load_small(*name);
        Output output(arguments, source.format);
        output.check_holds(detail::subject_of(source.pattern));
        if (const auto& file = output.file();
            file && !detail::was_read_from(source.pattern, *file)) {
            if (const bool is_what = detail::was_read_from(what, *file);
                is_what || detail::was_read_from(with, *file)) {
                throw Error(fmt::format("{}: saving over it would lose {}; save to another file",
                                        printable(file->string()),
                                        is_what ? "the pattern to find" : "the replacement"));
            }
        }
        output.write(metered([&](const FindOptions& options) {
            return replace_matches(source.pattern, what, with, options);
        }));
    } else if (arguments.has("--count")) {
        print_line(metered([&](const FindOptions& options) {
                       return count_matches(source.pattern, what, options);
                   }).to_string());
    } else {
        const std::vector<Match> matches = metered([&](const FindOptions& options) {
            return find_matches(source.pattern, what, options);
        });
        for (const Match& match : matches) {
            print_line(match_line(match, arguments.has("--json")));
        }
        if (matches.empty()) {
            note("no match");
        }
    }
}

} // namespace

Command find_command() {
    const Option count{.name = "--count", .help = "print only how many there are"};
    const Option replace{.name = "--replace",
                         .value = "WITH",
                         .help = "swap each match for this pattern, and write the result"};
    Operand operand = source_operand(Operand::Count::one_or_two);
    operand.name = "WHAT [SOURCE]";
    return {
        .name = "find",
        .summary = "find or replace a pattern inside another",
        .description = "Lists each place in SOURCE where WHAT occurs with dead cells around it, in "
                       "any orientation and phase. A replacement is advanced, turned and moved "
                       "just as WHAT was.",
        .operand = operand,
        .groups = {{"Options",
                    {json_option, count, replace, output_option, to_option(), memory_option,
                     quiet_option}},
                   source_options()},
        .examples = {{"vivace run r-pentomino -n 1103 | vivace find glider", "its six gliders"},
                     {"vivace find block ash.rle --replace beehive -o new.rle",
                      "swap one object for another"}},
        .run = find_in_source,
    };
}

} // namespace vivace::cli
