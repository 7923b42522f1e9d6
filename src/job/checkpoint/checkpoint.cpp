#include "job/checkpoint/checkpoint.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/failure.hpp"
#include "core/work.hpp"
#include "job/output.hpp"
#include "platform/file.hpp"

namespace vivace::detail {

bool probe_checkpoint(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (exists(status) && !is_regular_file(status)) {
        throw Error(
            fmt::format("{}: a checkpoint must be a regular file; give the `checkpoint` option "
                        "another name",
                        file.string()));
    }
    open_file_sink(file);
    // An empty file, such as mktemp makes, holds nothing that could be lost.
    return exists(status) && std::filesystem::file_size(file, error) > 0;
}

std::unique_ptr<platform::Lock> lock_checkpoint(const std::filesystem::path& file) {
    probe_checkpoint(file);
    std::string why = "another run is using this checkpoint; stop that run";
    try {
        if (auto lock = platform::Lock::take(file)) {
            return lock;
        }
    } catch (const std::system_error& failure) {
        why = fmt::format("cannot lock it: {}; remove the hidden .lock file beside it",
                          platform::reason(failure));
    }
    throw Error(
        fmt::format("{}: {}, or give the `checkpoint` option another file", file.string(), why));
}

void Checkpoint::resume(Run& run, const std::string& source_name,
                        const std::optional<CheckpointMark>& source_mark, const Goal& goal) {
    origin_ = run.fingerprint();
    const Integer target = origin_.generation + goal.generations_from(origin_.generation);
    bool has_content = false;
    bool is_source = false;
    run.on_one([&] {
        lock_ = lock_checkpoint(file_);
        has_content = probe_checkpoint(file_);
        is_source = source_mark && is_same_file(source_name, file_);
    });
    if (!run.on_any(has_content)) {
        return;
    }
    if (run.on_any(is_source)) {
        if (!goal.is_absolute) {
            throw UsageError(
                "the `checkpoint` option: the source is the checkpoint itself, so each restart "
                "would count from a later generation; give the goal with the `until` option");
        }
        origin_ = {source_mark->origin.digest, source_mark->origin.generation, origin_.rule};
    }
    std::optional<CheckpointMark> mark;
    try {
        mark = run.restore(file_);
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        run.on_one([&] {
            throw Error(fmt::format("{}: this file cannot be read as a checkpoint ({}); give the "
                                    "`checkpoint` option another file",
                                    file_.string(), error.what()));
        });
    }
    origin_.random = run.random();
    run.on_one([&] { check_resumable(mark, target); });
    saved_generation_ = run.generation();
}

void Checkpoint::check_resumable(const std::optional<CheckpointMark>& mark,
                                 const Integer& target) const {
    const auto refuse = [&](const std::string& cause_and_fix) {
        throw Error(fmt::format("{}: {} give the `checkpoint` option another file", file_.string(),
                                cause_and_fix));
    };
    if (!mark) {
        refuse("this file is not a checkpoint;");
    }
    if (mark->origin.rule != origin_.rule) {
        const std::string& saved = mark->origin.rule;
        const auto grid_in = [](const std::string& rule) {
            return rule.substr(std::min(rule.find(':'), rule.size()));
        };
        refuse(fmt::format("this is the checkpoint of another job, under {} and not {}; {}, or",
                           saved, origin_.rule,
                           grid_in(saved) == grid_in(origin_.rule)
                               ? "to resume it, set the `rule` option to " +
                                     saved.substr(0, saved.find(':'))
                               : "use the same rule and grid"));
    }
    if (const RandomUpdates& saved = mark->origin.random; saved != origin_.random) {
        refuse(saved.is_random()
                   ? fmt::format("this is the checkpoint of another job, with synchrony {}, noise "
                                 "{} and seed {}; use the same, or",
                                 saved.synchrony, saved.noise, *saved.seed)
                   : "this is the checkpoint of another job, without random updates; leave them "
                     "out, or");
    }
    if (mark->origin != origin_) {
        refuse("this is the checkpoint of another job, which began with another pattern; name that "
               "one, or");
    }
    if (mark->own.generation > target) {
        refuse(fmt::format(
            "this checkpoint is at generation {}, past the goal of {}; raise the goal, or",
            mark->own.generation.to_string(), target.to_string()));
    }
}

void Checkpoint::advance_to(Run& run, const Integer& target, const ProgressCallback& progress) {
    using Clock = std::chrono::steady_clock;
    const Integer first = run.generation();
    bool cancelled = false;
    do {
        const Integer from = run.generation();
        const Clock::time_point begun = Clock::now();
        const auto until_due = [&](const Progress& stage) {
            cancelled =
                cancelled || (progress && !progress({from - first + stage.done, target - first}));
            // One HashLife step can outlast the interval. Pausing it would save nothing new.
            return !cancelled &&
                   (stage.done == 0 || run.work_in_hand() > 0 || Clock::now() - begun < interval_);
        };
        try {
            run.advance(target - from, until_due);
        } catch (const MemoryError& error) {
            save(run);
            throw MemoryError(fmt::format("{}; generation {} is saved in {}", error.what(),
                                          run.generation().to_string(), file_.string()));
        }
        cancelled = run.on_any(cancelled);
        save(run);
    } while (!cancelled && run.generation() < target);
}

void Checkpoint::save(Run& run) {
    if (saved_generation_ != run.generation()) {
        const Work saving = Work::unstoppable(); // A signal asks for this very save.
        origin_.random = run.random();
        run.save(file_, origin_);
        saved_generation_ = run.generation();
    }
}

} // namespace vivace::detail
