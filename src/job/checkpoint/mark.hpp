/// What makes an ordinary pattern file a checkpoint: one comment, which says where the run began.
///
///     vivace-checkpoint source=0b1d6e2f33a07c41 start=0 cells=1c9e0d4b7a5f2e68 at=5000
///
/// `source` and `start` are the digest and the generation of the pattern that the run began with;
/// with the file's own rule and grid they identify the job. `cells` and `at` are the digest and the
/// generation of the file itself, which expose a damaged copy: a macrocell file that has lost its
/// last lines is valid.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <vivace/pattern.hpp>

namespace vivace::detail {

struct CheckpointMark {
    std::uint64_t source = 0;
    Integer start{};
    std::uint64_t cells = 0;
    Integer at{};
};

std::string to_comment(const CheckpointMark& mark);
/// Finds the mark, if there is one, and removes it from `comments`.
std::optional<CheckpointMark> take_checkpoint_mark(std::vector<std::string>& comments);

/// A pattern, with a digest standing for its cells.
struct Fingerprint {
    Rule rule{};
    Grid grid{};
    Integer generation{};
    std::uint64_t digest = 0;
};

Fingerprint fingerprint(const Pattern& pattern);

/// Throws `Error` unless `saved` is what `mark` was written for.
void check_undamaged(std::string_view name, const Fingerprint& saved, const CheckpointMark& mark);

/// Throws `Error` unless `file`, which holds `saved` and `mark`, is a stage on the way from
/// `origin` to generation `target`.
void check_resumable(const std::filesystem::path& file, const Fingerprint& saved,
                     const std::optional<CheckpointMark>& mark, const Fingerprint& origin,
                     const Integer& target);

} // namespace vivace::detail
