#include <chrono>

#include "commands/commands.hpp"
#include "job/checkpoint/checkpoint.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"
#include "options/output.hpp"

namespace vivace::cli {
namespace {

std::optional<detail::Checkpoint> checkpoint_for_run(const Arguments& arguments) {
    const double seconds = checkpoint_seconds(arguments);
    const auto file = arguments.text("--checkpoint");
    if (!file) {
        return std::nullopt;
    }
    return detail::Checkpoint(*file, seconds, read_options(arguments).memory);
}

void advance_with_checkpoint(Universe& universe, const Integer& target,
                             detail::Checkpoint& checkpoint, const Arguments& arguments) {
    Meter meter(arguments, "generation");
    if (!checkpoint.advance_to(universe, target, meter.callback()) || interrupted()) {
        throw Interrupted::saved(universe.generation(), checkpoint.file().string());
    }
}

void run_pattern(const Arguments& arguments) {
    const detail::Goal wanted = goal(arguments, 1);
    const UniverseOptions options = universe_options(arguments);
    std::optional<detail::Checkpoint> checkpoint = checkpoint_for_run(arguments);

    Source source = load_source(arguments);
    const Integer first = source.pattern.generation();
    const Integer last = first + wanted.generations_from(first);
    Output output(arguments, source.format);
    output.check_holds(source.pattern.rule(), source.pattern.grid());

    Pattern pattern =
        checkpoint ? checkpoint->resume(std::move(source), wanted) : std::move(source.pattern);
    if (checkpoint) {
        note_resumption(first, pattern.generation(), checkpoint->file().string());
    }
    const auto begun = std::chrono::steady_clock::now();
    if (pattern.generation() != last) {
        Universe universe(std::move(pattern), options);
        if (checkpoint) {
            advance_with_checkpoint(universe, last, *checkpoint, arguments);
        } else {
            advance(universe, last - first, arguments);
        }
        pattern = universe.snapshot();
    }
    const bool took_long = std::chrono::steady_clock::now() - begun > std::chrono::seconds(1);
    output.write(pattern, took_long       ? Effort::long_run
                          : last != first ? Effort::a_moment
                                          : Effort::none);
}

} // namespace

Command run_command() {
    return {
        .name = "run",
        .summary = "advance a pattern and write it",
        .description = "Advances a pattern and writes it. A matrix or a PBM file is a board of its "
                       "own size, with dead edges; other patterns are unbounded unless their rule "
                       "names a grid.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {generations_option("1"), until_option(), output_option(), to_option(),
                     checkpoint_option(), checkpoint_every_option(), quiet_option()}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace run '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]'", "the next generation"},
                     {"vivace run glider --size 8x8 --edges wrap -n 20 --to cells",
                      "a glider on a torus, as a picture"},
                     {"vivace run gun.rle -n 0 -o gun.mc", "convert a file"},
                     {"vivace run big.pbm -n 1e6 -o later.pbm --checkpoint saved.pbm",
                      "a long run, which the same command resumes"}},
        .run = run_pattern,
    };
}

} // namespace vivace::cli
