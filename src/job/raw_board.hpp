/// A board in a raw PBM file. Its rows lie at known offsets, so a job can read just those it needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "format/pbm/pbm.hpp"
#include "job/options/overrides.hpp"

namespace vivace::detail {

struct RawBoard {
    /// With the overrides applied. Any mark is still among its comments.
    PbmHeader header{};
    /// The rule and grid as the file gives them, which a mark must match.
    std::string stated_rule{};
    std::int64_t raster_offset = 0;
};

/// Nothing unless the source `name` is a regular file that holds one raw image and no more, and
/// keeps its size under `overrides`. Throws `Error` if the header is bad or rows are missing.
std::optional<RawBoard> peek_raw_board(const std::string& name, const ReadOptions& options,
                                       const Overrides& overrides);

/// The size of its rows in the file.
inline std::uint64_t raster_bytes(const Grid& grid) {
    return std::uint64_t{pbm_row_bytes(grid.width())} * grid.height();
}

} // namespace vivace::detail
