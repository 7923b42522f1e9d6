#pragma once

#include <functional>
#include <optional>

#include "job/checkpoint/checkpoint.hpp"
#include "options/output.hpp"

namespace vivace::cli {

/// What `run` is asked to do, wherever the cells are.
class RunPlan {
public:
    /// Throws `UsageError`, so make it before loading the source.
    explicit RunPlan(const Arguments& arguments);

    /// Resumes and advances `run`, whose source bore `mark`, and then calls `write`.
    void carry_out(detail::Run& run, const std::optional<detail::CheckpointMark>& mark,
                   const std::function<void(Effort)>& write);

private:
    void advance_to(detail::Run& run, const Integer& last);

    const Arguments& arguments_;
    detail::Goal goal_;
    std::optional<detail::Checkpoint> checkpoint_;
};

} // namespace vivace::cli
