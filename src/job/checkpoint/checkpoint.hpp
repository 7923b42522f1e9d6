/// A run that can be stopped at any moment and taken up again.
///
/// The checkpoint is an ordinary pattern file, PBM for a dense board and otherwise macrocell, with
/// a mark (see mark.hpp). It is replaced atomically and synced, so whenever the process dies the
/// file holds some earlier generation, whole. It stays after the run, at the last generation.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include <vivace/universe.hpp>

#include "job/source.hpp"

namespace vivace::detail {

/// Whether `file` holds something to resume from. Throws `Error` if it cannot serve as a
/// checkpoint, because it is no regular file or cannot be written.
bool probe_checkpoint(const std::filesystem::path& file);

/// If the source is the checkpoint `file` itself, takes `origin` back to where its job began.
/// Then throws `UsageError` unless the goal is absolute.
void trace_origin(Fingerprint& origin, const std::string& source_name,
                  const std::optional<CheckpointMark>& source_mark,
                  const std::filesystem::path& file, const Goal& goal);

/// What to say when reading a checkpoint fails with `error`.
std::string unreadable_checkpoint(const std::filesystem::path& file, const Error& error);

class Checkpoint {
public:
    /// `memory` is as in `ReadOptions`.
    Checkpoint(std::filesystem::path file, double seconds_between_saves, std::uint64_t memory);

    const std::filesystem::path& file() const { return file_; }

    /// The pattern to go on from: the file's, or `source` if there is no file yet. The two are
    /// never in memory together. Throws `Error` if the file belongs to another job.
    Pattern resume(Source source, const Goal& goal);

    /// As `Universe::advance`, but to generation `target`, and saving on the way. It also saves
    /// when it arrives, when `progress` cancels, and before it passes on a `MemoryError`.
    bool advance_to(Universe& universe, const Integer& target, const ProgressCallback& progress);

private:
    Pattern load_saved(const Integer& target);
    void save(const Universe& universe);
    Format format_for(const Pattern& pattern) const;

    std::filesystem::path file_;
    std::chrono::duration<double> interval_;
    std::uint64_t memory_;
    Fingerprint origin_;
    std::optional<Integer> saved_generation_;
};

} // namespace vivace::detail
