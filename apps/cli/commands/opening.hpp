#pragma once

#include "job/source.hpp"
#include "options/meter.hpp"
#include "options/stages.hpp"

namespace vivace::cli {

/// The pattern that `render`, `play` or `view` opens on, after any `-n` or `--until`.
inline Pattern advanced(Pattern pattern, const detail::Goal& start, const UniverseOptions& options,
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
