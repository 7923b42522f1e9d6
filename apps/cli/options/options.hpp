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

Option json_option();
/// Read by `Meter`.
Option quiet_option();
/// Read by the frame. Then `Meter` tells the work to stop, and `out_of_time()` is true.
Option time_limit_option();
/// `-o` and `--to`, for patterns. Read by `Output`.
Option output_option();
Option to_option();

Option checkpoint_option();
Option checkpoint_every_option();
/// Also throws `UsageError` if the two options clash with each other or with `-o`.
double checkpoint_seconds(const Arguments& arguments);

/// `-n`, with the default that help shows, and `--until`.
Option generations_option(std::string_view fallback);
Option until_option();
detail::Goal goal(const Arguments& arguments, const Integer& fallback);

Option threads_option();
Option memory_option();
/// `--engine`, `--device`, `--threads` and `--memory`.
OptionGroup engine_options();
/// Reads whichever of those the command has.
UniverseOptions universe_options(const Arguments& arguments);

Option rule_option();
Option rules_option();
Option edges_option();
/// `--rule`, `--edges`, `--size`, `--from` and `--pick`.
OptionGroup source_options();
detail::Overrides overrides(const Arguments& arguments);
ReadOptions read_options(const Arguments& arguments);

Operand source_operand(Operand::Count count = Operand::Count::optional);
/// Loads the command's SOURCE, or else standard input, as `source_options` say.
Source load_source(const Arguments& arguments);
/// The same, for a command that takes `--pick all`.
std::vector<Source> load_picked(const std::string& name, const Arguments& arguments);
std::vector<std::string> source_names(const Arguments& arguments);
/// If `visit` fails on one, its error is printed and the rest are still done; the command then ends
/// with status 1.
void for_each_source_name(const Arguments& arguments,
                          const std::function<void(const std::string&)>& visit);
/// `detail::load_source`, but prompting for a paste on a terminal.
Source load_named_source(const std::string& name, const ReadOptions& options,
                         const detail::Overrides& changes);

} // namespace vivace::cli
