#include <vivace/identify.hpp>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

std::string identity_json(const std::string& source, const Identity& identity) {
    JsonObject json;
    const auto integer = [&](std::string_view key, const std::optional<Integer>& value) {
        if (value) {
            json.integer(key, *value);
        }
    };
    const auto text = [&](std::string_view key, std::string_view value) {
        if (!value.empty()) {
            json.text(key, value);
        }
    };
    json.text("source", source).text("kind", to_string(identity.kind));
    integer("period", identity.period);
    integer("dx", identity.dx);
    integer("dy", identity.dy);
    text("speed", identity.speed);
    text("apgcode", identity.apgcode);
    text("name", identity.name);
    integer("min_population", identity.min_population);
    integer("max_population", identity.max_population);
    if (identity.heat) {
        json.real("heat", *identity.heat);
    }
    integer("settles_at", identity.settles_at);
    if (!identity.objects.empty()) {
        JsonObject counts;
        for (const ObjectCount& object : identity.objects) {
            counts.integer(object.apgcode, object.count);
        }
        json.object("objects", counts);
    }
    integer("growth", identity.growth);
    text("evidence", identity.evidence);
    return json.to_string();
}

void identify_sources(const Arguments& arguments) {
    IdentifyOptions options{.universe = universe_options(arguments)};
    options.limit = arguments.count("--limit").value_or(options.limit);

    for_each_source(arguments, [&](const Source& source) {
        Meter meter(arguments, "generation");
        options.progress = meter.callback();
        const Identity identity = identify(source.pattern, options);
        throw_if_interrupted();
        if (arguments.has("--json")) {
            print_line(identity_json(source.name, identity));
        } else {
            const bool is_one_of_many = arguments.operands().size() > 1;
            print_line((is_one_of_many ? printable(source.name) + ": " : "") + to_string(identity));
        }
    });
}

} // namespace

Command identify_command() {
    const Option limit{.name = "--limit",
                       .value = "N",
                       .help = "answer 'unknown' if N generations decide nothing",
                       .fallback = "100,000"};
    return {
        .name = "identify",
        .summary = "say what patterns are",
        .description = "Runs each pattern until it is clear what it is: a still life, an "
                       "oscillator or a spaceship; something that dies, or settles into objects; "
                       "or a gun or puffer, which grows. On a board, it finds where the cycle "
                       "starts and how long it is.",
        .operand = source_operand(Operand::Count::any),
        .groups = {{"Options", {limit, json_option(), quiet_option()}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace identify r-pentomino", "when it settles, and into what"},
                     {"vivace identify *.rle --json", "one line of JSON for each file"},
                     {"vivace soup 64x64 --edges wrap | vivace identify",
                      "how a random torus ends"}},
        .run = identify_sources,
    };
}

} // namespace vivace::cli
