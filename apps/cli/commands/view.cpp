#include <filesystem>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "core/text/commas.hpp"
#include "frame/console.hpp"
#include "frame/interrupt.hpp"
#include "job/output.hpp"
#include "options/options.hpp"
#include "options/stages.hpp"
#include "platform/desktop.hpp"
#include "viewer/server/browser.hpp"
#include "viewer/server/server.hpp"

namespace vivace::cli {
namespace {

/// With no SOURCE, the viewer opens on something worth watching.
Source source_to_view(const Arguments& arguments) {
    if (!arguments.operands().empty()) {
        return load_source(arguments);
    }
    const std::string name = "gosper-gun";
    return detail::make_source({parse(name)}, name, overrides(arguments));
}

/// Under a new name in the working folder, or failing that among the temporary files.
std::filesystem::path save_edit(const Pattern& edit, Format format) {
    constexpr const char* name = "vivace-edits";
    try {
        return std::filesystem::absolute(detail::rescue_beside(name, edit, format));
    } catch (const Error&) {
        return detail::rescue_beside(platform::scratch_folder() / name, edit, format);
    }
}

void run_view(const Arguments& arguments) {
    const auto port = static_cast<int>(arguments.whole("--port", 0, 65'535).value_or(0));
    UniverseOptions options = universe_options(arguments);
    const detail::Goal start = goal(arguments, 0);
    Source source = source_to_view(arguments);
    draw_seed(options, source.pattern);
    const std::string name = source.name == "-"
                                 ? "standard input"
                                 : std::filesystem::path(source.name).filename().string();

    const InterruptGuard guard;
    const ReadOptions reading = read_options(arguments);
    std::optional<viewer::Settings> chosen;
    if (arguments.has("--rule") || arguments.has("--edges") || arguments.has("--size")) {
        chosen = {source.pattern.rule(), source.pattern.grid()};
    }
    viewer::Api api(
        viewer::Moment::starting_with(
            advanced(std::move(source.pattern), start, options, arguments), name, chosen),
        {.universe = options,
         .rule_folders = reading.rule_folders,
         .keep_states = reading.keep_states.has_value()});
    viewer::Server server(api, port);
    print_line(server.url());
    flush();
    const auto opened = arguments.has("--no-open") ? nullptr : viewer::open_privately(server.url());
    if (!arguments.has("--quiet")) {
        tell(opened ? "Opening your browser. Press Ctrl-C here to stop."
                    : "Open that address in a browser. Press Ctrl-C here to stop.");
    }
    server.serve_until(interrupted);
    for (const auto& [edit, format] : api.unexported_edits()) {
        tell(fmt::format("your edits at generation {} were not exported, so they are saved in {}",
                         detail::abbreviated(edit->generation()),
                         save_edit(*edit, format).string()));
    }
    throw Interrupted("stopped");
}

} // namespace

Command view_command() {
    Operand operand = source_operand();
    operand.help = "a file, - (standard input), a matrix, an apgcode or a built-in name; by "
                   "default, gosper-gun";
    return {
        .name = "view",
        .summary = "watch and edit a pattern in the browser",
        .description =
            "Opens the viewer in your browser, and prints its address. It is served "
            "from this program, to this computer only, and needs no network.\nWhen it is stopped, "
            "it saves any edits that were never exported, as vivace-edits.rle.",
        .operand = operand,
        .groups = {{"Options",
                    {{.name = "--port",
                      .value = "P",
                      .help = "the port to listen on",
                      .fallback = "any free one"},
                     {.name = "--no-open", .help = "only print the address"},
                     generations_option("0"),
                     until_option,
                     quiet_option}},
                   source_options(),
                   random_options(),
                   engine_options()},
        .examples = {{"vivace view", "start on a glider gun"},
                     {"vivace view breeder.mc", "open a file"},
                     {"vivace soup 2048x2048 | vivace view -", "four million random cells"}},
        .run = run_view,
    };
}

} // namespace vivace::cli
