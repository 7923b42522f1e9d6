#include "options/stages.hpp"

#include <algorithm>
#include <chrono>

#include "engine/gpu/device.hpp"
#include "frame/console.hpp"
#include "options/meter.hpp"
#include "options/options.hpp"

namespace vivace::cli {
namespace {

/// False if the time is up.
bool advance_stage(detail::Run& run, const Integer& generations, const ProgressCallback& report) {
    const InterruptGuard guard;
    run.advance(generations, report);
    // A short stage may end before its first report, so there is one at the end too.
    if (!run.on_any(!report({.done = generations}))) {
        return true;
    }
    if (run.on_any(interrupted())) {
        throw Interrupted("interrupted " + at_generation(run.generation()));
    }
    return false;
}

} // namespace

Stages::Stages(const Arguments& arguments)
    : Stages(arguments, arguments.count("--every"), arguments.has("--doubling")) {
    if (every_ == 0) {
        throw UsageError("--every: a step of 0 would never arrive; give 1 or more");
    }
    if (every_ && doubles_) {
        throw UsageError("--doubling: it sets the steps, and so does --every; keep one of them");
    }
}

void Stages::follow(detail::Run& run, const Integer& last,
                    const std::function<void(double)>& visit) const {
    using Clock = std::chrono::steady_clock;
    const Integer first = run.generation();
    const Integer total = last - first;
    run.start();
    if (arguments_.text("--engine") == to_string(Engine::gpu) && !arguments_.has("--quiet")) {
        if (const auto text = detail::gpu::note_on_device(universe_options(arguments_).device)) {
            note(*text);
        }
    }
    Meter meter(arguments_, "generation");
    meter.drop_guard();
    std::chrono::duration<double> taken{};
    Integer done;
    const ProgressCallback report = [&](const Progress& stage) {
        return meter.update({done + stage.done, total}, run.work_in_hand());
    };
    if (is_series()) {
        visit(0);
    }
    for (bool goes_on = !is_series() || total > 0; goes_on;) {
        const Integer step = doubles_ ? std::max<Integer>(done, 1) : every_.value_or(total);
        const Clock::time_point begun = Clock::now();
        const bool in_time = advance_stage(run, std::min(step, total - done), report);
        taken += Clock::now() - begun;
        const Integer before = std::exchange(done, run.generation() - first);
        if (done != before || !is_series()) {
            visit(taken.count());
        }
        goes_on = in_time && done < total;
    }
}

Pattern advanced(Pattern pattern, const detail::Goal& start, const UniverseOptions& options,
                 const Arguments& arguments) {
    const Integer generations = start.generations_from(pattern.generation());
    if (generations == 0) {
        return pattern;
    }
    detail::PatternRun run(std::move(pattern), options);
    Stages::last_only(arguments).follow(run, run.generation() + generations, [](double) {});
    return run.snapshot();
}

} // namespace vivace::cli
