/// A census as text, for checkpoints. docs/analysis.md specifies the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <vivace/census.hpp>

namespace vivace::detail {

struct SavedCensus {
    std::string seed{};
    Rule rule{};
    Census census{};
};

std::string format_census(const SavedCensus& saved);
/// Throws `Error`, naming `name` and the line, unless `text` is a whole census.
SavedCensus parse_census(std::string_view text, std::string_view name);

/// Replaces `file` atomically.
void save_census(const SavedCensus& saved, const std::filesystem::path& file);

/// Where a census of `soups` soups goes on from: what `checkpoint` holds, if anything, or else the
/// start. Without a seed it takes the checkpoint's, or picks one. Throws `Error` if the checkpoint
/// cannot be written or belongs to another census.
SavedCensus resume_census(const std::optional<std::filesystem::path>& checkpoint,
                          const std::optional<std::string>& seed, const Rule& rule,
                          std::uint64_t soups);

} // namespace vivace::detail
