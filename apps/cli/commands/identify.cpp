
#include <algorithm>

#include <fmt/core.h>

#include "analysis/identify/identity_text.hpp"
#include "commands/commands.hpp"
#include "core/text/commas.hpp"
#include "frame/console.hpp"
#include "frame/json.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {

JsonObject identity_json(const std::string& source, const Identity& identity) {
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
    if (identity.min_rule && identity.max_rule) {
        json.text("min_rule", identity.min_rule->to_string());
        json.text("max_rule", identity.max_rule->to_string());
    }
    integer("mod", identity.mod);
    if (identity.volatility) {
        json.real("volatility", *identity.volatility);
    }
    text("symmetry", identity.symmetry);
    return json;
}

namespace {

bool is_several_objects(const Identity& identity) {
    return identity.kind != Identity::Kind::settles && !identity.objects.empty();
}

void print_details(const Identity& identity) {
    const auto row = [](std::string_view name, std::string_view value) {
        print_line(fmt::format("  {:<12}{}", name, value));
    };
    if (is_several_objects(identity)) {
        row("objects", detail::objects_in_words(identity.objects));
    }
    if (identity.min_rule && identity.max_rule) {
        row("min rule", identity.min_rule->to_string());
        row("max rule", identity.max_rule->to_string());
    }
    if (identity.mod) {
        row("mod", detail::with_commas(*identity.mod));
    }
    if (identity.volatility) {
        row("volatility", fmt::format("{:.2f}", *identity.volatility));
    }
    if (!identity.symmetry.empty()) {
        row("symmetry", identity.symmetry);
    }
}

void print_identity(const Arguments& arguments, const std::string& source,
                    const Identity& identity) {
    if (arguments.has("--json")) {
        print_line(identity_json(source, identity).to_string());
        return;
    }
    const std::string label = arguments.operands().size() > 1 ? printable(source) + ": " : "";
    print_line(label + to_string(identity));
    if (arguments.has("--details")) {
        print_details(identity);
    } else if (is_several_objects(identity)) {
        flush();
        note(label + "that is several objects: " + detail::objects_in_words(identity.objects));
    }
}

void identify_sources(const Arguments& arguments) {
    IdentifyOptions options{.universe = universe_options(arguments)};
    options.limit = arguments.count("--limit").value_or(options.limit);

    const auto identify_one = [&](const Source& source) {
        Meter meter(arguments, "generation");
        std::optional<Integer> stopped_at;
        options.progress = [&](const Progress& progress) {
            if (!meter.update(progress)) {
                stopped_at = source.pattern.generation() + progress.done;
            }
            return !stopped_at;
        };
        const Identity identity = identify(source.pattern, options);
        throw_if_interrupted();
        print_identity(arguments, source.name, identity);
        if (stopped_at) {
            throw OutOfTime("at generation " + detail::with_commas(*stopped_at));
        }
    };
    const detail::Overrides changes = overrides(arguments);
    for_each_source_name(arguments, [&](const std::string& name) {
        std::ranges::for_each(load_picked(name, arguments, changes), identify_one);
    });
}

} // namespace

Command identify_command() {
    const Option limit{.name = "--limit",
                       .value = "N",
                       .help = "answer 'unknown' if N generations decide nothing",
                       .fallback = "100,000"};
    const Option details{.name = "--details",
                         .help = "also give its range of rules, mod, volatility and symmetry"};
    return {
        .name = "identify",
        .summary = "say what patterns are",
        .description = "Runs each pattern until it is clear what it is: a still life, an "
                       "oscillator or a spaceship; something that dies, or settles into objects; "
                       "a gun or puffer, which grows; or chaos that explodes. On a board, it finds "
                       "where the cycle starts and how long it is.",
        .operand = source_operand(Operand::Count::any),
        .groups = {{"Options", {limit, time_limit_option, details, json_option, quiet_option}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace identify r-pentomino", "when it settles, and into what"},
                     {"vivace identify glider --details", "in which rules it flies"},
                     {"vivace identify *.rle --json", "one line of JSON for each file"},
                     {"vivace soup 64x64 --edges wrap | vivace identify",
                      "how a random torus ends"}},
        .run = identify_sources,
    };
}

} // namespace vivace::cli
