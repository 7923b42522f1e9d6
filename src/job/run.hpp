/// A pattern on its way to a later generation, wherever its cells are: in memory, on disk, or
/// spread over the ranks of `vivace-mpi`. Checkpoints, progress and reports are written once,
/// against this.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include <vivace/universe.hpp>

#include "format/mark.hpp"

namespace vivace::detail {

/// Where several processes share a run, each makes every call and gets the same answer.
class Run {
public:
    Run() = default;
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    virtual ~Run() = default;

    virtual Integer generation() const = 0;
    virtual Fingerprint fingerprint() = 0;
    /// It has a seed after `start`, at the latest.
    virtual RandomUpdates random() const { return {}; }
    /// Drops the cells, and then takes those of `file`, whose mark it returns, and its seed if the
    /// run has none. Not after `start`.
    virtual std::optional<CheckpointMark> restore(const std::filesystem::path& file) = 0;

    /// Hands the cells to an engine. The calls from here to `save` come after it.
    virtual void start() = 0;
    /// As in `Universe`.
    virtual bool advance(const Integer& generations, const ProgressCallback& progress) = 0;
    /// For `progress` to ask: the work, in generations, that stopping now would throw away.
    virtual double work_in_hand() const { return 0; }
    virtual Integer population() = 0;
    virtual std::optional<Rect> bounds() = 0;
    virtual Engine engine() const = 0;
    /// Replaces `file` by a checkpoint of the run that began with `origin`.
    virtual void save(const std::filesystem::path& file, const Fingerprint& origin) = 0;

    /// Runs `work` in one of the processes. If it throws, they all do.
    virtual void on_one(const std::function<void()>& work) { work(); }
    /// Whether any of the processes passed true.
    virtual bool on_any(bool flag) { return flag; }
};

/// A run in this process's memory.
class PatternRun final : public Run {
public:
    PatternRun(Pattern pattern, const UniverseOptions& options)
        : pattern_(std::move(pattern)), options_(options) {}

    Integer generation() const override {
        return universe_ ? universe_->generation() : pattern_.generation();
    }
    Fingerprint fingerprint() override { return detail::fingerprint(snapshot()); }
    RandomUpdates random() const override { return options_.random; }
    std::optional<CheckpointMark> restore(const std::filesystem::path& file) override;

    void start() override {
        options_.random = universe_.emplace(std::move(pattern_), options_).random();
    }
    bool advance(const Integer& generations, const ProgressCallback& progress) override {
        return universe_->advance(generations, progress);
    }
    Integer population() override { return universe_->population(); }
    std::optional<Rect> bounds() override { return universe_->bounds(); }
    Engine engine() const override { return universe_->engine(); }
    void save(const std::filesystem::path& file, const Fingerprint& origin) override;

    Pattern snapshot() const { return universe_ ? universe_->snapshot() : pattern_; }
    /// The result, once the engine has given back its memory.
    const Pattern& finish();

private:
    Pattern pattern_; // Only while there is no universe.
    UniverseOptions options_;
    std::optional<Universe> universe_;
};

} // namespace vivace::detail
