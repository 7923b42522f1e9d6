/// Where a job's resulting pattern goes, and in which format.
#pragma once

#include <filesystem>
#include <optional>

#include <vivace/io.hpp>

namespace vivace::detail {

/// `requested`, else what the extension of `file` says, else `input` if that can be written, else
/// RLE. Throws `UsageError` on the extension of a format that is not written.
Format choose_output_format(std::optional<Format> requested,
                            const std::optional<std::filesystem::path>& file, Format input);

/// Saves a result that its own format cannot hold as `format`, beside `file`, under a name that
/// is not yet taken. Returns that name.
std::filesystem::path rescue_beside(const std::filesystem::path& file, const Pattern& pattern,
                                    Format format);

/// Whether the two names lead to one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

} // namespace vivace::detail
