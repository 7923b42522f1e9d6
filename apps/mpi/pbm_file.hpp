/// Raw PBM files, which all ranks read and write at once, each its own rows.
/// Every rank makes every call, unless one says not.
#pragma once

#include <cstdint>
#include <filesystem>

#include "band.hpp"

namespace vivace::mpi {

/// Whether the name asks for gzip, whose rows lie at no known offsets. For one rank alone.
bool is_compressed(const std::filesystem::path& file);

/// Fills in the cells of `band`.
void read_pbm_rows(const std::filesystem::path& file, std::int64_t raster_offset, Band& band);

/// Writes beside `file`, syncs, and only then renames, so `file` is always whole.
void write_pbm(const std::filesystem::path& file, const Band& band);

} // namespace vivace::mpi
