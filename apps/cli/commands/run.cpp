#include "commands/run.hpp"

#include <chrono>

#include "commands/commands.hpp"
#include "frame/console.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

void run_pattern(const Arguments& arguments) {
    RunPlan plan(arguments);
    const UniverseOptions options = universe_options(arguments);
    Source source = load_source(arguments);
    const bool outgrows_format =
        source.pattern.states() > 2 && !detail::holds_states(source.format);
    Output output(arguments, outgrows_format ? Format::rle : source.format);
    output.check_holds(source.pattern.rule(), source.pattern.grid());
    detail::PatternRun run(std::move(source.pattern), options);
    plan.carry_out(run, source.mark, [&](Effort effort) { output.write(run.finish(), effort); });
}

} // namespace

RunPlan::RunPlan(const Arguments& arguments) : arguments_(arguments), goal_(goal(arguments, 1)) {
    const double seconds = checkpoint_seconds(arguments);
    if (const auto file = arguments.text("--checkpoint")) {
        checkpoint_.emplace(*file, seconds);
    }
}

void RunPlan::carry_out(detail::Run& run, const std::optional<detail::CheckpointMark>& mark,
                        const std::function<void(Effort)>& write) {
    const Integer first = run.generation();
    const Integer last = first + goal_.generations_from(first);
    if (checkpoint_) {
        checkpoint_->resume(run, source_names(arguments_).front(), mark, goal_);
    }
    if (run.generation() != first) {
        note("resuming from generation " + run.generation().to_string() + " in " +
             checkpoint_->file().string());
    }
    const auto begun = std::chrono::steady_clock::now();
    if (run.generation() != last) {
        advance_to(run, last);
    }
    const bool took_long = std::chrono::steady_clock::now() - begun > std::chrono::seconds(1);
    write(took_long ? Effort::long_run : last != first ? Effort::a_moment : Effort::none);
}

void RunPlan::advance_to(detail::Run& run, const Integer& last) {
    if (!checkpoint_) {
        return advance(run, last - run.generation(), arguments_);
    }
    run.start();
    Meter meter(arguments_, "generation");
    if (!checkpoint_->advance_to(run, last, meter.callback()) || run.on_any(interrupted())) {
        throw Interrupted::saved(run.generation(), checkpoint_->file().string());
    }
}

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
