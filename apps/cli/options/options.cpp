#include "options/options.hpp"

#include <limits>
#include <ranges>

#include "core/system/machine.hpp"
#include "engine/engines.hpp"
#include "frame/console.hpp"
#include "job/output.hpp"

namespace vivace::cli {
namespace {

std::uint64_t memory_limit(const Arguments& arguments) {
    const auto typed = arguments.text("--memory");
    return typed ? detail::parse_bytes("--memory", *typed) : 0;
}

std::vector<std::string> rule_folders(const Arguments& arguments) {
    const std::optional<std::string> folder = arguments.text("--rules");
    if (std::error_code ignored; folder && !std::filesystem::is_directory(*folder, ignored)) {
        throw UsageError(
            fmt::format("--rules: {} is no folder; name the one that holds the .rule files",
                        printable(*folder)));
    }
    return folder ? std::vector{*folder} : std::vector<std::string>();
}

} // namespace

Option json_option() {
    return {.name = "--json", .help = "print JSON, one line for each result"};
}

Option quiet_option() {
    return {.name = "--quiet", .letter = 'q', .help = "show no progress"};
}

Option time_limit_option() {
    return {.name = "--time-limit",
            .value = "SECONDS",
            .help = "stop after this long, give what was reached, and end with status 4",
            .fallback = "none"};
}

Option output_option() {
    return {.name = "--output",
            .letter = 'o',
            .value = "FILE",
            .help = "write to FILE, replacing it atomically; a name that ends in .gz is compressed",
            .fallback = "stdout"};
}

Option to_option() {
    return {.name = "--to",
            .value = "FORMAT",
            .help = "the format to write",
            .fallback = "by the extension of FILE, else like the input, else rle",
            .choices = detail::format_names(true)};
}

Option checkpoint_option() {
    return {.name = "--checkpoint",
            .value = "FILE",
            .help = "save the work in FILE, regularly and when interrupted; the same command "
                    "resumes from it"};
}

Option checkpoint_every_option() {
    return {.name = "--checkpoint-every",
            .value = "SECONDS",
            .help = "the time between saves",
            .fallback = "60"};
}

double checkpoint_seconds(const Arguments& arguments) {
    if (arguments.has("--checkpoint-every") && !arguments.has("--checkpoint")) {
        throw UsageError("--checkpoint-every: there is no file to save to; add --checkpoint FILE");
    }
    if (arguments.text("--checkpoint") == "-") {
        throw UsageError("--checkpoint: stdout cannot be read back; give a file");
    }
    if (arguments.has("--checkpoint") && arguments.has("--output") &&
        detail::is_same_file(*arguments.text("--checkpoint"), *arguments.text("--output"))) {
        throw UsageError("--checkpoint: the output would replace it; give them different files");
    }
    return arguments.seconds("--checkpoint-every").value_or(60);
}

Option generations_option(std::string_view fallback) {
    return {.name = "--generations",
            .letter = 'n',
            .value = "N",
            .help = "advance by exactly N, such as 1000, 1e6, 2^100 or 10^30",
            .fallback = fallback};
}

Option until_option() {
    return {.name = "--until", .value = "G", .help = "advance to generation G"};
}

detail::Goal goal(const Arguments& arguments, const Integer& fallback) {
    if (arguments.has("--until") && arguments.has("--generations")) {
        throw UsageError("--until: it sets the last generation, and so does -n; keep one of them");
    }
    if (const auto until = arguments.count("--until")) {
        return {.count = *until, .is_absolute = true};
    }
    return {.count = arguments.count("--generations").value_or(fallback)};
}

Option threads_option() {
    return {.name = "--threads",
            .value = "N",
            .help = "use at most N threads",
            .fallback = "one for each core"};
}

Option memory_option() {
    return {.name = "--memory",
            .value = "BYTES",
            .help = "stay within this much, such as 512M or 2G",
            .fallback = "three quarters of what the process may use"};
}

OptionGroup engine_options() {
    Option engine{.name = "--engine",
                  .value = "NAME",
                  .help = "how to compute, with the same result",
                  .fallback = "auto"};
    for (const Engine choice : detail::all_engines) {
        engine.choices.push_back(to_string(choice));
    }
    const Option device{.name = "--device",
                        .value = "N",
                        .help = "the device for --engine gpu, as 'vivace devices' numbers them",
                        .fallback = "the first GPU, else the first device"};
    return {"Engine options", {engine, device, threads_option(), memory_option()}};
}

UniverseOptions universe_options(const Arguments& arguments) {
    UniverseOptions options;
    for (const Engine engine : detail::all_engines) {
        if (arguments.text("--engine") == to_string(engine)) {
            options.engine = engine;
        }
    }
    options.threads =
        static_cast<int>(arguments.whole("--threads", 0, detail::max_threads).value_or(0));
    options.memory = memory_limit(arguments);
    if (const auto device = arguments.whole("--device", 0, std::numeric_limits<int>::max())) {
        if (options.engine != Engine::gpu) {
            throw UsageError("--device: only the gpu engine runs on a device; add --engine gpu");
        }
        options.device = static_cast<int>(*device);
    }
    return options;
}

Option rule_option() {
    return {.name = "--rule",
            .value = "RULE",
            .help = "replace the rule, as in B36/S23; a Golly suffix, as in B3/S23:T30,20, also "
                    "sets the grid",
            .fallback = "the pattern's own, else B3/S23"};
}

Option rules_option() {
    return {.name = "--rules",
            .value = "DIR",
            .help =
                "a folder of rule files, searched after the pattern's own and before VIVACE_PATH"};
}

Option edges_option() {
    return {.name = "--edges",
            .value = "KIND",
            .help = "what the grid's edges are",
            .fallback = "the pattern's own; dead with --size",
            .choices = {"dead", "wrap", "none"}};
}

OptionGroup source_options() {
    return {
        "Source options",
        {rule_option(),
         rules_option(),
         {.name = "--keep-states",
          .help = "make identify, objects, find and parent look at the states of LifeHistory "
                  "and its kin, not at their live cells"},
         edges_option(),
         {.name = "--size", .value = "WxH", .help = "centre the pattern on a grid of this size"},
         {.name = "--from",
          .value = "FORMAT",
          .help = "the format to read",
          .fallback = "told from the content",
          .choices = detail::format_names(false)},
         {.name = "--pick",
          .value = "N",
          .help = "from a source with several patterns, take the Nth; run, info and identify "
                  "also take all",
          .fallback = "1"}}};
}

detail::Overrides overrides(const Arguments& arguments) {
    ReadOptions options{.memory = memory_limit(arguments), .rule_folders = rule_folders(arguments)};
    for (const std::string& operand : std::views::reverse(arguments.operands())) {
        if (std::error_code ignored; std::filesystem::is_regular_file(operand, ignored)) {
            options = detail::beside(operand, options);
        }
    }
    return {arguments.text("--rule"),
            arguments.text("--edges"),
            arguments.text("--size"),
            {options.rule_folders, options.memory}};
}

ReadOptions read_options(const Arguments& arguments) {
    const std::size_t pick =
        arguments.text("--pick") == "all"
            ? detail::every_pattern
            : arguments.whole("--pick", 1, std::numeric_limits<int>::max()).value_or(0);
    return {.format = detail::format_named(arguments.text("--from").value_or("")),
            .pick = pick,
            .memory = memory_limit(arguments),
            .on_note = note,
            .keep_states = arguments.has("--keep-states") ? std::optional(true) : std::nullopt,
            .rule_folders = rule_folders(arguments)};
}

} // namespace vivace::cli
