#include "options/options.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

#include "core/system/machine.hpp"
#include "engine/engines.hpp"
#include "engine/random.hpp"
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

Option to_option() {
    static const auto formats = detail::format_names(true);
    return {.name = "--to",
            .value = "FORMAT",
            .help = "the format to write",
            .fallback = "by the extension of FILE, else like the input, else rle",
            .choices = formats};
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
            .help = "advance by exactly N, such as 1000, 1e30 or \"2^100\"",
            .fallback = fallback};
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

OptionGroup engine_options() {
    static std::array<std::string_view, detail::all_engines.size()> names;
    std::ranges::transform(detail::all_engines, names.begin(),
                           [](Engine one) { return to_string(one); });
    const Option engine{.name = "--engine",
                        .value = "NAME",
                        .help = "how to compute, with the same result",
                        .fallback = "auto",
                        .choices = names};
    const Option device{.name = "--device",
                        .value = "N",
                        .help = "the device for --engine gpu, as 'vivace devices' numbers them",
                        .fallback = "the first GPU, else the first device"};
    return {"Engine options", {engine, device, threads_option, memory_option}};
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
    options.random = {.synchrony = arguments.real("--synchrony", 0, 1).value_or(1),
                      .noise = arguments.real("--noise", 0, 1).value_or(0)};
    if (const auto seed = arguments.text("--seed"); seed && options.random.is_random()) {
        options.random.seed = detail::seed_of(*seed);
    }
    return options;
}

OptionGroup random_options() {
    return {"Random updates, on a board",
            {{.name = "--synchrony",
              .value = "A",
              .help = "the chance that a cell follows the rule, and is not left as it is",
              .fallback = "1"},
             {.name = "--noise",
              .value = "P",
              .help = "the chance that it is then flipped",
              .fallback = "0"},
             {.name = "--seed",
              .value = "S",
              .help = "a number or any text; the same seed always gives the same cells",
              .fallback = "a new one, which is reported"}}};
}

void draw_seed(UniverseOptions& options, const Pattern& pattern) {
    detail::check_random(options.random, pattern.rule(), pattern.grid());
    // Any other engine is about to refuse.
    const bool can_run = options.engine == Engine::automatic || options.engine == Engine::dense;
    if (options.random.is_random() && !options.random.seed && can_run) {
        options.random = detail::seeded(options.random);
        note(fmt::format("the seed is {0}; give --seed {0} for this run again",
                         *options.random.seed));
    }
}

Rule rule_on_plane(const Arguments& arguments, std::string_view refusal) {
    const detail::Overrides changes(arguments.text("--rule"), {}, {});
    if (!changes.grid_for({}).is_unbounded()) {
        throw UsageError(fmt::format("--rule: {}", refusal));
    }
    return changes.rule_for({});
}

double search_time_limit(const Arguments& arguments) {
    const auto seconds = arguments.seconds("--time-limit");
    return seconds ? std::max(*seconds, 1e-9) : 0;
}

OptionGroup source_options() {
    static const auto formats = detail::format_names(false);
    return {
        "Source options",
        {rule_option,
         rules_option,
         {.name = "--keep-states",
          .help = "make identify, objects, find and parent look at the states of LifeHistory "
                  "and its kin, not at their live cells"},
         edges_option,
         {.name = "--size", .value = "WxH", .help = "centre the pattern on a grid of this size"},
         {.name = "--from",
          .value = "FORMAT",
          .help = "the format to read",
          .fallback = "told from the content",
          .choices = formats},
         {.name = "--pick",
          .value = "N",
          .help = "from a source with several patterns, take the Nth; run, info and identify "
                  "also take all",
          .fallback = "1"},
         {.name = "--width", .value = "W", .help = "scale an image to W cells across"},
         {.name = "--threshold",
          .value = "T",
          .help = "an image's pixels that are darker than T, of 255, are alive, or in PGM the "
                  "numbers from T up; below 1, T is a share of white",
          .fallback = "128; 1 in PGM"},
         {.name = "--dither", .help = "turn an image's greys into densities of live cells"},
         {.name = "--invert", .help = "make an image's bright pixels alive"}}};
}

detail::Overrides overrides(const Arguments& arguments) {
    ReadOptions options{.memory = memory_limit(arguments), .rule_folders = rule_folders(arguments)};
    for (const std::string& operand : std::views::reverse(arguments.operands())) {
        if (std::error_code ignored; std::filesystem::is_regular_file(operand, ignored)) {
            options = detail::beside(operand, std::move(options));
        }
    }
    return detail::Overrides::with_paths(arguments.text("--rule"), arguments.text("--edges"),
                                         arguments.text("--size"),
                                         {options.rule_folders, options.memory});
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
            .rule_folders = rule_folders(arguments),
            .image = {.threshold = arguments.real("--threshold", 0, 65'535),
                      .dither = arguments.has("--dither"),
                      .invert = arguments.has("--invert"),
                      .width = arguments.whole("--width", 1, 1'000'000).value_or(0)}};
}

} // namespace vivace::cli
