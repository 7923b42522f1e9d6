#pragma once

#include <functional>
#include <optional>

#include "frame/command.hpp"
#include "job/run.hpp"
#include "job/source.hpp"

namespace vivace::cli {

/// The generations at which a command looks at its run: the last, and any that `--every` or
/// `--doubling` ask for.
class Stages {
public:
    /// Throws `UsageError`.
    explicit Stages(const Arguments& arguments);

    /// Only the last, for a command whose `--every` means something else.
    static Stages last_only(const Arguments& arguments) { return {arguments, std::nullopt, false}; }

    /// Whether there are more than the last.
    bool is_series() const { return every_ || doubles_; }

    /// Starts `run`, shows its progress, and calls `visit(seconds)` at each stage up to generation
    /// `last`, with the time spent advancing so far. If the time limit comes first, the last stage
    /// is where the run stood then. Throws `Interrupted`.
    void follow(detail::Run& run, const Integer& last,
                const std::function<void(double)>& visit) const;

private:
    Stages(const Arguments& arguments, std::optional<Integer> every, bool doubles)
        : arguments_(arguments), every_(std::move(every)), doubles_(doubles) {}

    const Arguments& arguments_;
    std::optional<Integer> every_;
    bool doubles_;
};

/// The pattern that `explain`, `render`, `play` or `view` opens on, after any `-n` or `--until`.
Pattern advanced(Pattern pattern, const detail::Goal& start, const UniverseOptions& options,
                 const Arguments& arguments);

} // namespace vivace::cli
