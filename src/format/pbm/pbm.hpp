/// Netpbm bitmaps, raw (P4) and plain (P1), in which black is alive.
///
/// The header's comments hold what an image has no place for:
///
///     P4
///     # vivace rule B36/S23:T640,480
///     # vivace generation 1000
///     # a comment of the pattern's own
///     640 480
///
/// A raw raster follows, in rows of whole bytes with the leftmost cell in the highest bit. Rows lie
/// at known offsets, so they can be streamed, or read and written by many processes at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/grid.hpp>
#include <vivace/integer.hpp>

#include "format/input.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

struct PbmHeader {
    /// A board, whose size is the image's.
    Grid grid{0, 0};
    Rule rule{};
    Integer generation{};
    std::vector<std::string> comments{};
    /// P4 rather than P1.
    bool raw = true;
};

struct ParsedPbmHeader {
    PbmHeader header;
    /// Where the first row starts in the file.
    std::size_t raster_offset = 0;
};

Pattern board_under(PbmHeader header, Cells cells);

// These are for all of Netpbm's formats. `kinds` are the digits that may follow the P.

constexpr std::size_t netpbm_glance = 64;
bool starts_as_netpbm(std::string_view start, std::string_view kinds = "1234567");
void skip_netpbm_filler(Input& input, bool has_comments = true);
/// After the last row of an image of that size. Fails if anything else follows.
bool another_image_follows(Input& input, std::string_view kinds, std::int64_t width,
                           std::int64_t height, bool is_raw, bool header_ended_in_crlf);

/// Reads the header from the first bytes of a file; nothing if they end before it does.
/// Throws `Error`, naming `name`, on a bad header.
std::optional<ParsedPbmHeader> parse_pbm_header(std::string_view start, std::string_view name,
                                                LoadOptions options = {});

/// Everything before the first row.
std::string format_pbm_header(const PbmHeader& header);

constexpr std::size_t pbm_row_bytes(std::int64_t width) {
    return static_cast<std::size_t>((width + 7) / 8);
}

/// Converts one raw row: `row` has `words_for(width)` words and `bytes` has `pbm_row_bytes(width)`.
void unpack_pbm_row(std::span<const char> bytes, std::int64_t width, std::span<Word> row);
void pack_pbm_row(std::span<const Word> row, std::span<char> bytes);

/// Likewise for all the rows of a bitmap that is at most a word wide, which is quicker at once.
void unpack_short_pbm_rows(std::span<const char> bytes, Bitmap& rows);
std::string pack_short_pbm_rows(const Bitmap& rows);

} // namespace vivace::detail
