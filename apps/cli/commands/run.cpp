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
    plan.carry_out(run, source.mark,
                   {.write = [&](Effort effort) { output.write(run.finish(), effort); },
                    .append = [&] { output.append(run.snapshot()); },
                    .commit = [&] { output.commit(); }});
}

} // namespace

RunPlan::RunPlan(const Arguments& arguments)
    : arguments_(arguments), goal_(goal(arguments, 1)), stages_(arguments) {
    const double seconds = checkpoint_seconds(arguments);
    if (const auto file = arguments.text("--checkpoint")) {
        checkpoint_.emplace(*file, seconds);
    }
    if (checkpoint_ && stages_.is_series()) {
        throw UsageError("--every: a resumed run would lack the generations before its "
                         "--checkpoint; keep one of them, or for the time between saves, write "
                         "--checkpoint-every");
    }
}

void RunPlan::carry_out(detail::Run& run, const std::optional<detail::CheckpointMark>& mark,
                        const RunWriter& writer) {
    const Integer first = run.generation();
    const Integer last = first + goal_.generations_from(first);
    if (checkpoint_) {
        checkpoint_->resume(run, source_names(arguments_).front(), mark, goal_);
    }
    if (run.generation() != first) {
        note("resuming from generation " + run.generation().to_string() + " in " +
             checkpoint_->file().string());
    }
    if (stages_.is_series()) {
        stages_.follow(run, last, [&](double) { writer.append(); });
        writer.commit();
    } else {
        advance_and_write(run, last, last == first ? Effort::none : Effort::a_moment, writer);
    }
    if (run.generation() != last) {
        throw OutOfTime(reached(run));
    }
}

void RunPlan::advance_and_write(detail::Run& run, const Integer& last, Effort least,
                                const RunWriter& writer) {
    const auto begun = std::chrono::steady_clock::now();
    if (run.generation() != last && !checkpoint_) {
        stages_.follow(run, last, [](double) {});
    } else if (run.generation() != last) {
        run.start();
        Meter meter(arguments_, "generation");
        checkpoint_->advance_to(run, last, meter.callback());
        if (run.on_any(interrupted())) {
            throw Interrupted("interrupted " + reached(run));
        }
    }
    const bool took_long = std::chrono::steady_clock::now() - begun > std::chrono::seconds(1);
    writer.write(took_long ? Effort::long_run : least);
}

std::string RunPlan::reached(const detail::Run& run) const {
    return at_generation(run.generation()) +
           (checkpoint_ ? ", which is saved in " + checkpoint_->file().string() +
                              "; the same command resumes from there"
                        : "");
}

Command run_command() {
    const Option every{.name = "--every",
                       .value = "K",
                       .help =
                           "write the first generation, every Kth after it and the last, in turn"};
    return {
        .name = "run",
        .summary = "advance a pattern and write it",
        .description = "Advances a pattern and writes it. A matrix or a PBM file is a board of its "
                       "own size, with dead edges; other patterns are unbounded unless their rule "
                       "names a grid.",
        .operand = source_operand(),
        .groups = {{"Options",
                    {generations_option("1"), until_option(), every, output_option(), to_option(),
                     checkpoint_option(), checkpoint_every_option(), time_limit_option(),
                     quiet_option()}},
                   source_options(),
                   engine_options()},
        .examples = {{"vivace run '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]'", "the next generation"},
                     {"vivace run glider --size 8x8 --edges wrap -n 20 --to cells",
                      "a glider on a torus, as a picture"},
                     {"vivace run glider --size 6x6 -n 4 --every 1 --to json",
                      "a line for each generation"},
                     {"vivace run gun.rle -n 0 -o gun.mc", "convert a file"},
                     {"vivace run big.pbm -n 1e6 -o later.pbm --checkpoint saved.pbm",
                      "a long run, which the same command resumes"}},
        .run = run_pattern,
    };
}

} // namespace vivace::cli
