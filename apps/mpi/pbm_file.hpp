/// Raw PBM files, which all ranks read and write at once, each its own rows.
/// Every rank makes every call, unless one says not.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "band.hpp"

namespace vivace::mpi {

/// The header, if `file` is a regular file that holds one raw PBM image and nothing else.
/// For one rank alone. Throws `Error` if the header is bad or rows are missing.
std::optional<detail::ParsedPbmHeader> peek_pbm(const std::filesystem::path& file);

/// Whether the name asks for gzip, whose rows lie at no known offsets. For one rank alone.
bool is_compressed(const std::filesystem::path& file);

/// Fills in the cells of `band`.
void read_pbm_rows(const std::filesystem::path& file, std::int64_t raster_offset, Band& band);

/// Writes beside `file`, syncs, and only then renames, so `file` is always whole.
void write_pbm(const std::filesystem::path& file, const Band& band);

} // namespace vivace::mpi
