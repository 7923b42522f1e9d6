#include <chrono>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "frame/meter.hpp"
#include "frame/options.hpp"
#include "frame/output.hpp"
#include "job/checkpoint.hpp"
#include "job/output.hpp"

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

/// Ends a run whose result the output's format cannot hold, without losing the work.
[[noreturn]] void refuse_result(const Pattern& result, const std::string& why, const Output& output,
                                bool took_work, bool took_long) {
    const std::string place = output.file() ? output.file()->string() : "stdout";
    std::error_code ignored;
    const bool is_stream = !output.file() || std::filesystem::is_other(*output.file(), ignored);
    // A stream has no place beside it, and work that is redone in a moment is not worth the litter.
    if (!took_work || (is_stream && !took_long)) {
        throw Error(fmt::format("{}: {}", place, why));
    }
    const auto rescue = detail::rescue_beside(is_stream ? "vivace-result" : place, result);
    throw Error(fmt::format("{}: {}; the result is saved in {}", place, why, rescue.string()));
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
    if (pattern.generation() != first) {
        note(fmt::format("resuming from generation {} in {}", pattern.generation().to_string(),
                         checkpoint->file().string()));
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
    if (const auto why = detail::why_unwritable(pattern, output.format())) {
        refuse_result(pattern, *why, output, last != first,
                      std::chrono::steady_clock::now() - begun > std::chrono::seconds(1));
    }
    output.write(pattern);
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
