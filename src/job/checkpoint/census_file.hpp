/// A census as text, for checkpoints. docs/census.md specifies the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <vivace/census.hpp>

namespace vivace::detail {

struct SavedCensus {
    /// Which soups are counted, and how long the lists are.
    CensusOptions options{};
    Census census{};
};

std::string format_census(const SavedCensus& saved);
/// Throws `Error`, naming `name` and the line, unless `text` is a whole census.
SavedCensus parse_census(std::string_view text, std::string_view name);

/// Replaces `file` atomically.
void save_census(const SavedCensus& saved, const std::filesystem::path& file);

/// What `checkpoint` holds, if anything, for a census of `soups` soups to go on from. Its lists may
/// be longer than `wanted`. Throws `Error` if the checkpoint cannot be written, belongs to another
/// census (whatever its seed, with `any_seed`), or has shorter lists.
std::optional<SavedCensus> resume_census(const std::filesystem::path& checkpoint,
                                         const CensusOptions& wanted, bool any_seed,
                                         std::uint64_t soups);

} // namespace vivace::detail
