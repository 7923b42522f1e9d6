/// A run that can be stopped at any moment and taken up again.
///
/// The checkpoint is an ordinary pattern file, PBM for a dense board and otherwise macrocell, with
/// a mark (see format/mark.hpp). It is replaced atomically and synced, so whenever the process dies
/// the file holds some earlier generation, whole. It stays after the run, at the last generation.
/// It knows nothing of ranks, so a run can resume on any number of them, or in one process.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "job/run.hpp"
#include "job/source.hpp"
#include "platform/file.hpp"

namespace vivace::detail {

/// Whether `file` holds something to resume from. Throws `Error` if it cannot serve as a
/// checkpoint, because it is no regular file or cannot be written.
bool probe_checkpoint(const std::filesystem::path& file);

/// Keeps other runs from `file`. Throws `Error` as `probe_checkpoint` does, and if one has it.
std::unique_ptr<platform::Lock> lock_checkpoint(const std::filesystem::path& file);

class Checkpoint {
public:
    Checkpoint(std::filesystem::path file, double seconds_between_saves)
        : file_(std::move(file)), interval_(seconds_between_saves) {}

    const std::filesystem::path& file() const { return file_; }

    /// If there is a file already, puts its cells in place of those that `run` has from its source,
    /// which has that name and mark. Throws `Error` if the file belongs to another job, or
    /// is in use.
    void resume(Run& run, const std::string& source_name,
                const std::optional<CheckpointMark>& source_mark, const Goal& goal);

    /// As `Run::advance`, but to generation `target`, and saving on the way. It also saves when it
    /// arrives, when `progress` cancels, and before it passes on a `MemoryError`.
    void advance_to(Run& run, const Integer& target, const ProgressCallback& progress);

private:
    void check_resumable(const std::optional<CheckpointMark>& mark, const Integer& target) const;
    void save(Run& run);

    std::filesystem::path file_;
    std::chrono::duration<double> interval_;
    std::unique_ptr<platform::Lock> lock_;
    Fingerprint origin_;
    std::optional<Integer> saved_generation_;
};

} // namespace vivace::detail
