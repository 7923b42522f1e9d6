/// What makes an ordinary pattern file a checkpoint: one comment, which says where the run began.
///
///     vivace-checkpoint source=0b1d6e2f33a07c41 start=0 cells=1c9e0d4b7a5f2e68 at=5000 setup=...
///
/// `source` and `start` are the digest and the generation of the pattern that the run began with.
/// The rest describe the file itself, and expose a damaged copy: a macrocell file that has lost its
/// last lines is valid. `setup` is a checksum of rule and grid; release 0.1 did not write it.
/// A run with random updates adds `synchrony=0.9 noise=0 seed=1`.
///
/// Every load takes the mark out of the comments and checks it, and every save writes a fresh one
/// or none, so a mark never outlives the cells that it describes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vivace/pattern.hpp>
#include <vivace/random.hpp>

namespace vivace::detail {

constexpr std::string_view mark_prefix = "vivace-checkpoint ";

/// A pattern, with a digest standing for its cells.
struct Fingerprint {
    std::uint64_t digest = 0;
    Integer generation{};
    /// With the grid's suffix.
    std::string rule{};
    /// Of the run, in a mark's `origin`.
    RandomUpdates random{};

    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

Fingerprint fingerprint(const Pattern& pattern);
std::string rule_for_fingerprint(const Rule& rule, const Grid& grid);

struct CheckpointMark {
    Fingerprint origin;
    Fingerprint own;
};

std::string to_comment(const CheckpointMark& mark);
/// Removes every mark from `comments`, and returns the first, unchecked.
std::optional<CheckpointMark> remove_marks(std::vector<std::string>& comments);
/// Throws `Error` unless `mark` was written for `found`. Fills in a rule that it lacks.
void check_mark(CheckpointMark& mark, const Fingerprint& found, std::string_view name);

/// Both of those, for a pattern that has just been read.
std::optional<CheckpointMark> take_mark(Pattern& pattern, std::string_view name);
/// `pattern` as it is to be written: a checkpoint of the run from `origin`, or else with no mark.
Pattern marked(Pattern pattern, const std::optional<Fingerprint>& origin);

} // namespace vivace::detail
