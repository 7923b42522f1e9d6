#include "job/raw_board.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "core/work.hpp"
#include "format/mark.hpp"

namespace vivace::detail {
namespace {

std::optional<ParsedPbmHeader> peek_pbm(const std::filesystem::path& file,
                                        const LoadOptions& options) {
    std::error_code error;
    if (!is_regular_file(file, error)) {
        return std::nullopt;
    }
    constexpr std::size_t longest_header = std::size_t{1} << 20U;
    std::string start(longest_header, '\0');
    start.resize(
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    auto parsed =
        start.starts_with("P4") ? parse_pbm_header(start, file.string(), options) : std::nullopt;
    if (!parsed) {
        return std::nullopt;
    }
    const Grid& grid = parsed->header.grid;
    const std::uintmax_t needed = parsed->raster_offset + raster_bytes(grid);
    const std::uintmax_t size = file_size(file);
    if (size < needed) {
        throw Error(fmt::format("{}: the file has {} bytes, but a {}x{} board needs {}; it was "
                                "probably cut short, so copy it again",
                                file.string(), size, grid.width(), grid.height(), needed));
    }
    // The ordinary reader knows what more bytes can mean: a second image, or a mangled header.
    return size == needed ? parsed : std::nullopt;
}

std::int64_t rows_within(std::int64_t bytes, std::int64_t width) {
    return std::max<std::int64_t>(1, bytes / 8 / std::max<std::int64_t>(words_for(width), 1));
}

} // namespace

std::optional<RawBoard> peek_raw_board(const std::string& name, const ReadOptions& options,
                                       const Overrides& overrides) {
    if (name == "-" || options.format.value_or(Format::pbm) != Format::pbm || options.pick > 1 ||
        options.image != ImageOptions()) {
        return std::nullopt;
    }
    const auto parsed = peek_pbm(name, overrides.for_reading({beside(name, options)}));
    if (!parsed) {
        return std::nullopt;
    }
    const PbmHeader& stated = parsed->header;
    PbmHeader header = stated;
    header.rule = overrides.rule_for(stated.rule);
    header.grid = overrides.grid_for(stated.grid);
    if (!header.grid.is_board() || header.grid.width() != stated.grid.width() ||
        header.grid.height() != stated.grid.height()) {
        return std::nullopt;
    }
    return RawBoard{header, rule_for_fingerprint(stated.rule, stated.grid),
                    static_cast<std::int64_t>(parsed->raster_offset)};
}

RowReader::RowReader(const platform::File& file, std::string name, std::int64_t raster_offset,
                     const Grid& grid, std::int64_t batch_bytes)
    : file_(file), name_(std::move(name)), raster_offset_(raster_offset), grid_(grid),
      rows_per_batch_(rows_within(batch_bytes, grid.width())) {}

void RowReader::operator()(std::int64_t y, std::span<Word> row) {
    const auto row_bytes = static_cast<std::int64_t>(pbm_row_bytes(grid_.width()));
    if (y < first_ || (y - first_) * row_bytes >= std::ssize(batch_)) {
        check_limits();
        first_ = y;
        batch_.resize(std::min(rows_per_batch_, grid_.height() - y) * row_bytes);
        try {
            file_.read_at(raster_offset_ + (y * row_bytes), batch_);
        } catch (const std::system_error& failure) {
            throw Error(fmt::format("{}: cannot read row {}: {}; the file must stay as it is "
                                    "during the run",
                                    name_, y + 1, platform::reason(failure)));
        }
    }
    unpack_pbm_row(std::span(batch_).subspan((y - first_) * row_bytes, row_bytes), grid_.width(),
                   row);
}

Bitmap RowReader::rows(std::int64_t top, std::int64_t count) {
    Bitmap rows(grid_.width(), count);
    for (std::int64_t y = 0; y < count && grid_.width() > 0; ++y) {
        (*this)(top + y, rows.row(y));
    }
    return rows;
}

RowWriter::RowWriter(Sink& sink, std::int64_t width, std::int64_t batch_bytes)
    : sink_(sink), row_bytes_(pbm_row_bytes(width)),
      batch_(row_bytes_ * rows_within(batch_bytes, width), '\0') {}

void RowWriter::add(std::span<const Word> row) {
    pack_pbm_row(row, std::span(batch_).subspan(used_, row_bytes_));
    if (used_ += row_bytes_; used_ == batch_.size()) {
        flush();
    }
}

void RowWriter::add(const Bitmap& rows) {
    for (std::int64_t y = 0; y < rows.height() && row_bytes_ > 0; ++y) {
        add(rows.row(y));
    }
}

} // namespace vivace::detail
