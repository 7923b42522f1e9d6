#include <chrono>
#include <filesystem>
#include <thread>

#include "commands/commands.hpp"
#include "commands/opening.hpp"
#include "frame/console.hpp"
#include "options/options.hpp"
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

void run_view(const Arguments& arguments) {
    const auto port = static_cast<int>(arguments.whole("--port", 0, 65'535).value_or(0));
    const UniverseOptions options = universe_options(arguments);
    const detail::Goal start = goal(arguments, 0);
    Source source = source_to_view(arguments);
    const std::string name =
        source.name == "-" ? "standard input" : std::filesystem::path(source.name).filename();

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
         .keep_states = reading.keep_states});
    const viewer::Server server(api, port);
    print_line(server.url());
    flush();
    const bool opened = !arguments.has("--no-open") && viewer::open_in_browser(server.url());
    if (!arguments.has("--quiet")) {
        tell(opened ? "Opening your browser. Press Ctrl-C here to stop."
                    : "Open that address in a browser. Press Ctrl-C here to stop.");
    }
    while (!interrupted()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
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
        .description = "Opens the viewer in your browser, and prints its address. It is served "
                       "from this program, to this computer only, and needs no network.",
        .operand = operand,
        .groups =
            {
                {"Options",
                 {
                     {.name = "--port",
                      .value = "P",
                      .help = "the port to listen on",
                      .fallback = "any free one"},
                     {.name = "--no-open", .help = "only print the address"},
                     generations_option("0"),
                     until_option(),
                     quiet_option(),
                 }},
                source_options(),
                engine_options(),
            },
        .examples =
            {
                {"vivace view", "start on a glider gun"},
                {"vivace view breeder.mc", "open a file"},
                {"vivace soup 2048x2048 | vivace view -", "four million random cells"},
            },
        .run = run_view,
    };
}

} // namespace vivace::cli
