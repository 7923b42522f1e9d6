/// A census as text, for checkpoints. It is ASCII, with single spaces and LF line ends.
///
///     vivace census 2
///     rule B3/S23
///     seed 62656e6368              in hexadecimal
///     size 16 16
///     density 0.5
///     symmetry C1
///     first 0
///     lists 10 3                   samples and long-lived soups kept
///     soups 30000                  counted so far
///     unsettled 2 17 99            how many, then the first ten
///     longest 3203 10295           each: its number, when it settles
///     object xs4_33 204572 0 1 2   each: apgcode, count, samples
///     growth ...                   likewise, for labels of growth
///     haul ...                     likewise, for what only a haul counts
///     crc32 1c291ca3               of all that precedes, as in gzip
///
/// Version 1 has only `rule`, `seed`, `soups` and `unsettled`, then lines of apgcode, count and
/// first soup, and the CRC. It resumes with those samples, and its ten listed unsettled soups are
/// labelled. Under a hexagonal or Generations rule, resuming separates and spells the objects anew.
/// Under a rule that is both, a file from before 0.3 may have confused an object with its square
/// mirror image, so start afresh.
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
