#include "commands/run.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include <fmt/core.h>

#include "commands/commands.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "frame/console.hpp"
#include "job/streamed_run.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

Integer length_of_series(const Integer& generations, const Integer& every) {
    return ((generations + every - 1) / every) + 1;
}

void run_on_disk(detail::StreamedRun& run, RunPlan& plan, const Arguments& arguments) {
    Output output(arguments, Format::pbm);
    const auto checkpoint = arguments.text("--checkpoint");
    if (const Grid& grid = run.header().grid;
        output.format() != Format::pbm || checkpoint.value_or("").ends_with(".gz")) {
        detail::refuse_over_limit(fmt::format("a {}x{} board", grid.width(), grid.height()),
                                  detail::Bitmap::bytes_needed(grid.width(), grid.height()),
                                  detail::resolve_memory(universe_options(arguments).memory),
                                  output.format() != Format::pbm
                                      ? "write PBM, which needs only a few rows at a time"
                                      : "keep the checkpoint uncompressed");
    }
    const Integer generations = goal(arguments, 1).generations_from(run.generation());
    const bool may_stop = checkpoint || arguments.has("--time-limit");
    const auto every = arguments.count("--every");
    const bool is_direct = !may_stop && !every && !output.is_stream();
    // How large a compressed output will be is not known, and a checkpoint is replaced by another.
    const double written = output.is_stream() || output.file()->extension() == ".gz" ? 0
                           : every ? length_of_series(generations, *every).to_double()
                                   : 1;
    run.prepare({.last = run.generation() + generations,
                 .stops_on_the_way = may_stop || every,
                 .output = is_direct ? &output.sink() : nullptr,
                 .folder = output.is_stream() ? "" : absolute(*output.file()).parent_path()},
                std::max(written, checkpoint ? 2.0 : 0.0));
    const auto append = [&] {
        run.write(output.sink());
        output.sink().flush();
    };
    const auto write = [&](Effort) {
        append();
        output.commit();
    };
    plan.carry_out(run, run.source_mark(), {write, append, [&] { output.commit(); }});
}

/// Makes sure that the patterns, written in turn, will read back one by one.
void keep_apart(std::vector<Source>& sources, Format format) {
    const std::int64_t height = sources.front().pattern.grid().height();
    for (std::size_t i = 0; i < sources.size() && sources.size() > 1; ++i) {
        Pattern& pattern = sources[i].pattern;
        if (format == Format::csv && (height < 2 || pattern.grid().height() != height)) {
            throw Error("csv keeps boards apart only if all have as many rows, and more than one; "
                        "use json");
        }
        if (std::vector<std::string> comments = pattern.comments();
            format == Format::cells && (comments.empty() || !comments[0].starts_with("Name"))) {
            comments.insert(comments.begin(), fmt::format("Name: pattern {}", i + 1));
            pattern.set_comments(std::move(comments));
        }
    }
}

/// For `--pick all`. Those that the time limit leaves no time for are written as they are.
void run_each(std::vector<Source> sources, RunPlan& plan, Output& output,
              const UniverseOptions& options) {
    keep_apart(sources, output.format());
    std::exception_ptr time_up;
    for (Source& source : sources) {
        detail::PatternRun run(std::move(source.pattern), options);
        const auto append = [&] { output.append(run.snapshot()); };
        try {
            plan.carry_out(run, {}, {[&](Effort) { append(); }, append, [] {}});
        } catch (const OutOfTime&) {
            time_up = time_up ? time_up : std::current_exception();
        }
    }
    output.commit();
    if (time_up) {
        std::rethrow_exception(time_up);
    }
}

void run_pattern(const Arguments& arguments) {
    RunPlan plan(arguments);
    UniverseOptions options = universe_options(arguments);
    const std::string name = source_names(arguments).front();
    if (auto board =
            detail::board_to_stream(name, read_options(arguments), overrides(arguments), options)) {
        detail::StreamedRun run(name, std::move(*board), options);
        return run_on_disk(run, plan, arguments);
    }
    std::vector<Source> sources = load_picked(name, arguments, overrides(arguments));
    Source& source = sources.front();
    const bool outgrows_format = std::ranges::any_of(sources, [&](const Source& each) {
        return each.pattern.states() > 2 && !detail::holds_states(source.format);
    });
    Output output(arguments, outgrows_format ? Format::rle : source.format);
    const auto checkpoint = arguments.text("--checkpoint");
    for (const Source& each : sources) {
        output.check_holds(each.pattern);
        if (!checkpoint || !detail::probe_checkpoint(*checkpoint)) { // Else that has the seed.
            draw_seed(options, each.pattern);
        }
    }
    if (options.random.is_random()) {
        output.warn_if_generation_is_lost();
    }
    if (arguments.text("--pick") == "all") {
        return run_each(std::move(sources), plan, output, options);
    }
    if (const auto every = arguments.count("--every"); every && !arguments.has("--time-limit")) {
        const Integer generations =
            goal(arguments, 1).generations_from(source.pattern.generation());
        output.check_holds_series(source.pattern, length_of_series(generations, *every));
    }
    detail::PatternRun run(std::move(source.pattern), options);
    plan.carry_out(
        run, source.mark,
        {.write = [&](Effort effort) { output.write(run.finish(), effort); },
         .append = [&] { output.append(run.snapshot()); },
         .commit = [&] { output.commit(); },
         .rescue = [&](Effort effort) { return output.rescue(run.finish(), Format::mc, effort); }});
}

} // namespace

RunPlan::RunPlan(const Arguments& arguments)
    : arguments_(arguments), goal_(goal(arguments, 1)), stages_(arguments) {
    const double seconds = checkpoint_seconds(arguments);
    if (const auto file = arguments.text("--checkpoint")) {
        checkpoint_.emplace(*file, seconds);
    }
    if (checkpoint_ && arguments.text("--pick") == "all") {
        throw UsageError("--pick: a --checkpoint holds one pattern; give its number");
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
        const std::optional<std::uint64_t> seed = run.random().seed;
        note("resuming from generation " + run.generation().to_string() + " in " +
             checkpoint_->file().string() + (seed ? fmt::format("; the seed is {}", *seed) : ""));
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
    const auto effort = [&] {
        const bool took_long = std::chrono::steady_clock::now() - begun > std::chrono::seconds(1);
        return took_long ? Effort::long_run : least;
    };
    if (const Integer first = run.generation(); first != last && !checkpoint_) {
        try {
            stages_.follow(run, last, [](double) {});
        } catch (const MemoryError& error) {
            if (!writer.rescue || run.generation() <= first) {
                throw;
            }
            const std::string stop = "; the run stopped " + at_generation(run.generation());
            throw MemoryError(error.what() + stop + writer.rescue(effort()));
        }
    } else if (run.generation() != last) {
        run.start();
        Meter meter(arguments_, "generation");
        try {
            checkpoint_->advance_to(run, last, [&](const Progress& progress) {
                return meter.update(progress, run.work_in_hand());
            });
        } catch (const Error&) {
            if (run.generation() == last) { // Only the last save has failed.
                writer.write(Effort::long_run);
            }
            throw;
        }
        if (run.on_any(interrupted())) {
            throw Interrupted("interrupted " + reached(run));
        }
    }
    writer.write(effort());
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
                    {generations_option("1"), until_option, every, output_option, to_option(),
                     checkpoint_option, checkpoint_every_option, time_limit_option, quiet_option}},
                   source_options(),
                   random_options(),
                   engine_options()},
        .examples = {{"vivace run \"[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\"", "the next generation"},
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
