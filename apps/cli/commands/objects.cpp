#include "analysis/objects/listing.hpp"
#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/description.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

std::string object_json(const Object& object) {
    JsonObject json;
    const auto text = [&](std::string_view key, std::string_view value) {
        value.empty() ? json.raw(key, "null") : json.text(key, value);
    };
    const auto integer = [&](std::string_view key, std::optional<std::int64_t> value) {
        value ? json.integer(key, *value) : json.raw(key, "null");
    };
    text("apgcode", object.apgcode);
    text("name", object.name);
    text("kind", to_string(object.kind));
    integer("period", object.period);
    integer("dx", object.dx);
    integer("dy", object.dy);
    json.raw("bounds", bounds_json(object.bounds));
    return json.integer("population", object.pattern.population()).to_string();
}

void list_objects(const Arguments& arguments) {
    ObjectsOptions options{.memory = universe_options(arguments).memory};
    const Integer limit = arguments.count("--limit").value_or(options.limit);
    options.limit = std::min(limit, Integer::power_of_two(56)).to_int64();
    const bool as_json = arguments.has("--json");
    detail::for_each_object(load_source(arguments).pattern, options, [&](const Object& object) {
        print_line(as_json ? object_json(object) : to_string(object));
    });
}

} // namespace

Command objects_command() {
    const Option limit{.name = "--limit",
                       .value = "N",
                       .help = "look for periods of up to N generations",
                       .fallback = "1,000"};
    return {
        .name = "objects",
        .summary = "list the separate objects in a pattern",
        .description = "Prints a line for each object: where it is, what it is and where it is "
                       "heading. The pattern need not have settled: a part that does not come "
                       "back when it runs alone is listed as unknown.",
        .operand = source_operand(),
        .groups = {{"Options", {limit, json_option, memory_option}}, source_options()},
        .examples = {{"vivace run r-pentomino -n 1103 | vivace objects",
                      "what it leaves, and where"},
                     {"vivace objects gun.rle --json", "one line of JSON for each object"}},
        .run = list_objects,
    };
}

} // namespace vivace::cli
