#pragma once

#include <functional>
#include <optional>

#include "job/checkpoint/checkpoint.hpp"
#include "options/output.hpp"
#include "options/stages.hpp"

namespace vivace::cli {

/// How a run's present generation gets to the output, as by the like members of `Output`.
struct RunWriter {
    std::function<void(Effort)> write;
    std::function<void()> append;
    std::function<void()> commit;
    /// For a run that has outgrown the memory, and has no checkpoint.
    std::function<std::string(Effort)> rescue{};
};

/// What `run` is asked to do, wherever the cells are.
class RunPlan {
public:
    /// Throws `UsageError`, so make it before loading the source.
    explicit RunPlan(const Arguments& arguments);

    /// Resumes, advances and writes `run`, whose source bore `mark`.
    void carry_out(detail::Run& run, const std::optional<detail::CheckpointMark>& mark,
                   const RunWriter& writer);

private:
    void advance_and_write(detail::Run& run, const Integer& last, Effort least,
                           const RunWriter& writer);
    /// `at generation 500`, and where that is saved.
    std::string reached(const detail::Run& run) const;

    const Arguments& arguments_;
    detail::Goal goal_;
    Stages stages_;
    std::optional<detail::Checkpoint> checkpoint_;
};

} // namespace vivace::cli
