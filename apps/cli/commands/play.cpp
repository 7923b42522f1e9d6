#include "commands/commands.hpp"
#include "commands/opening.hpp"
#include "options/options.hpp"
#include "player/player.hpp"
#include "player/terminal.hpp"

namespace vivace::cli {
namespace {

void run_play(const Arguments& arguments) {
    const UniverseOptions options = universe_options(arguments);
    const detail::Goal start = goal(arguments, 0);
    Terminal::require();
    Source source = load_source(arguments);
    play(advanced(std::move(source.pattern), start, options, arguments), source.name, options,
         arguments.has("--paused"));
}

} // namespace

Command play_command() {
    return {
        .name = "play",
        .summary = "watch a pattern in the terminal",
        .description = "Plays a pattern in the terminal.\n"
                       "Space pauses, n steps, [ and ] change the speed, the arrows or h j k l "
                       "pan, + and - zoom, f fits the pattern to the window, r starts again, b "
                       "switches between blocks and braille, and q quits.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {generations_option("0"),
                     until_option(),
                     {.name = "--paused", .help = "wait for a key before playing"},
                     quiet_option()}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace play gosper-gun", "a built-in pattern"},
                     {"vivace soup 160x90 | vivace play --edges wrap", "a random torus"}},
        .run = run_play,
    };
}

} // namespace vivace::cli
