/// The options that several commands share: each declaration, and the function that reads it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/universe.hpp>

#include "frame/command.hpp"
#include "job/source.hpp"

namespace vivace::cli {

using detail::Source;

constexpr Option json_option{.name = "--json", .help = "print JSON, one line for each result"};
/// Read by `Meter`.
constexpr Option quiet_option{.name = "--quiet", .letter = 'q', .help = "show no progress"};
/// Read by the frame. Then `Meter` tells the work to stop, and `out_of_time()` is true.
constexpr Option time_limit_option{
    .name = "--time-limit",
    .value = "SECONDS",
    .help = "stop after this long, give what was reached, and end with status 4",
    .fallback = "none"};
/// As a search takes it, where 0 means none.
double search_time_limit(const Arguments& arguments);
/// `-o` and `--to`, for patterns. Read by `Output`.
constexpr Option output_option{
    .name = "--output",
    .letter = 'o',
    .value = "FILE",
    .help = "write to FILE, replacing it atomically; a name that ends in .gz is compressed",
    .fallback = "stdout"};
Option to_option();

constexpr Option checkpoint_option{
    .name = "--checkpoint",
    .value = "FILE",
    .help = "save the work in FILE, regularly and when interrupted; the same command "
            "resumes from it"};
constexpr Option checkpoint_every_option{.name = "--checkpoint-every",
                                         .value = "SECONDS",
                                         .help = "the time between saves",
                                         .fallback = "60"};
/// Also throws `UsageError` if the two options clash with each other or with `-o`.
double checkpoint_seconds(const Arguments& arguments);

/// `-n`, with the default that help shows, and `--until`.
Option generations_option(std::string_view fallback);
constexpr Option until_option{.name = "--until", .value = "G", .help = "advance to generation G"};
detail::Goal goal(const Arguments& arguments, const Integer& fallback);

constexpr Option threads_option{.name = "--threads",
                                .value = "N",
                                .help = "use at most N threads",
                                .fallback = "one for each core"};
constexpr Option memory_option{.name = "--memory",
                               .value = "BYTES",
                               .help = "stay within this much, such as 512M or 2G",
                               .fallback = "three quarters of what the process may use"};
/// `--engine`, `--device`, `--threads` and `--memory`.
OptionGroup engine_options();
/// Reads whichever of those the command has.
UniverseOptions universe_options(const Arguments& arguments);

/// `--synchrony`, `--noise` and `--seed`, which `universe_options` reads too.
OptionGroup random_options();
/// Draws and reports one if random updates lack it. Throws `Error` if `pattern` cannot take them.
void draw_seed(UniverseOptions& options, const Pattern& pattern);

/// `--rule` for a command that has no source and no other grid.
constexpr Option plain_rule_option{
    .name = "--rule", .value = "RULE", .help = "as in B36/S23", .fallback = "B3/S23"};
Rule rule_on_plane(const Arguments& arguments, std::string_view refusal);

constexpr Option rule_option{
    .name = "--rule",
    .value = "RULE",
    .help = "replace the rule, as in B36/S23; a Golly suffix, as in B3/S23:T30,20, also "
            "sets the grid",
    .fallback = "the pattern's own, else B3/S23"};
constexpr Option rules_option{
    .name = "--rules",
    .value = "DIR",
    .help = "a folder of rule files, searched after the pattern's own and before VIVACE_PATH"};
inline constexpr std::string_view edge_kinds[] = {"dead", "wrap", "none"};
constexpr Option edges_option{.name = "--edges",
                              .value = "KIND",
                              .help = "what the grid's edges are",
                              .fallback = "the pattern's own; dead with --size",
                              .choices = edge_kinds};
/// `--rule`, `--edges`, `--size`, `--from`, `--pick`, and those for images.
OptionGroup source_options();
/// It looks at every source's folder, so call it once.
detail::Overrides overrides(const Arguments& arguments);
ReadOptions read_options(const Arguments& arguments);

Operand source_operand(Operand::Count count = Operand::Count::optional);
/// Loads the command's SOURCE, or else standard input, as `source_options` say.
Source load_source(const Arguments& arguments);
/// The same, for a command that takes `--pick all`.
std::vector<Source> load_picked(const std::string& name, const Arguments& arguments,
                                const detail::Overrides& changes);
std::vector<std::string> source_names(const Arguments& arguments);
/// If `visit` fails on one, its error is printed and the rest are still done; the command then ends
/// with status 1.
void for_each_source_name(const Arguments& arguments,
                          const std::function<void(const std::string&)>& visit);
/// `detail::load_source`, but prompting for a paste on a terminal.
Source load_named_source(const std::string& name, const ReadOptions& options,
                         const detail::Overrides& changes);

} // namespace vivace::cli
