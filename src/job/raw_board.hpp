/// A board in a raw PBM file. Its rows lie at known offsets, so a job can read just those it needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "format/pbm/pbm.hpp"
#include "job/options/overrides.hpp"
#include "platform/file.hpp"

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

/// How much to read or write at once, by default: little enough to stay in the cache.
constexpr std::int64_t usual_batch_bytes = 1 << 18;

/// Reads the rows of a raster, in batches. Messages call the file `name`.
class RowReader {
public:
    RowReader(const platform::File& file, std::string name, std::int64_t raster_offset,
              const Grid& grid, std::int64_t batch_bytes = usual_batch_bytes);

    std::int64_t rows_per_batch() const { return rows_per_batch_; }
    void operator()(std::int64_t y, std::span<Word> row);
    Bitmap rows(std::int64_t top, std::int64_t count);

private:
    const platform::File& file_;
    std::string name_;
    std::int64_t raster_offset_;
    Grid grid_;
    std::int64_t rows_per_batch_;
    std::string batch_;
    std::int64_t first_ = 0; // Of the rows in `batch_`.
};

/// Packs rows, and hands them to a sink in batches.
class RowWriter {
public:
    RowWriter(Sink& sink, std::int64_t width, std::int64_t batch_bytes = usual_batch_bytes);

    void add(std::span<const Word> row);
    void add(const Bitmap& rows);
    void flush() { sink_.write(std::string_view(batch_).substr(0, std::exchange(used_, 0))); }

private:
    Sink& sink_;
    std::size_t row_bytes_;
    std::string batch_;
    std::size_t used_ = 0;
};

} // namespace vivace::detail
