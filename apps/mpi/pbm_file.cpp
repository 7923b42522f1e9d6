#include "pbm_file.hpp"

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "frame/interrupt.hpp"
#include "job/raw_board.hpp"
#include "platform/file.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

namespace fs = std::filesystem;

using platform::File;

/// Does this rank's part with a file. Its rows are contiguous, so MPI-IO would add nothing to plain
/// reads and writes, and Open MPI's fails on long paths and on some names under Lustre.
template <class Action>
auto on_file(const fs::path& name, std::string_view what, Action action) {
    try {
        return action();
    } catch (const std::system_error& failure) {
        throw Error(fmt::format("{}: rank {} cannot {} ({})", name.string(), my_rank(), what,
                                platform::reason(failure)));
    }
}

File open_shared(const fs::path& name, const fs::path& file, File::Access access) {
    return on_file(name, "open it; all ranks must see the same file system",
                   [&] { return File(file, access); });
}

/// Calls `use(rows, offset, bytes)` for a few of the band's rows at a time, with their place in the
/// raster and a buffer of their size.
template <class Use>
void for_each_batch(const Band& band, Use use) {
    constexpr std::int64_t usual_bytes = std::int64_t{4} << 20;
    const RowRange all = band.rows();
    const auto row_bytes =
        static_cast<std::int64_t>(detail::pbm_row_bytes(band.header.grid.width()));
    if (row_bytes == 0) {
        return;
    }
    const std::int64_t batch = std::max<std::int64_t>(1, usual_bytes / row_bytes);
    std::vector<char> buffer(std::min(batch, all.count) * row_bytes);
    for (std::int64_t y = 0; y < all.count; y += batch) {
        const RowRange rows{y, std::min(batch, all.count - y)};
        use(rows, (all.first + y) * row_bytes, std::span(buffer).first(rows.count * row_bytes));
    }
}

void write_own_rows(const File& file, const Band& band, std::int64_t raster_offset) {
    const auto bitmap = band.cells.share_bitmap(band.area());
    const std::size_t row_bytes = detail::pbm_row_bytes(bitmap->width());
    for_each_batch(band, [&](RowRange rows, std::int64_t offset, std::span<char> bytes) {
        for (std::int64_t y = 0; y < rows.count; ++y) {
            detail::pack_pbm_row(bitmap->row(rows.first + y),
                                 bytes.subspan(y * row_bytes, row_bytes));
        }
        file.write_at(raster_offset + offset, {bytes.data(), bytes.size()});
    });
}

} // namespace

bool is_compressed(const fs::path& file) {
    return detail::scan::is(file.extension().string(), ".gz");
}

void read_pbm_rows(const fs::path& file, std::int64_t raster_offset, Band& band) {
    together([&] {
        const File input = open_shared(file, file, File::Access::read);
        Bitmap bitmap(band.header.grid.width(), band.rows().count);
        const std::size_t row_bytes = detail::pbm_row_bytes(bitmap.width());
        for_each_batch(band, [&](RowRange rows, std::int64_t offset, std::span<char> bytes) {
            on_file(file, "read all of its rows",
                    [&] { input.read_at(raster_offset + offset, bytes); });
            for (std::int64_t y = 0; y < rows.count; ++y) {
                detail::unpack_pbm_row(bytes.subspan(y * row_bytes, row_bytes), bitmap.width(),
                                       bitmap.row(rows.first + y));
            }
        });
        band.cells = detail::Cells(std::move(bitmap));
    });
}

void write_pbm(const fs::path& file, const Band& band) {
    const cli::InterruptGuard guard;
    const std::string header = detail::format_pbm_header(band.header);
    std::unique_ptr<detail::Sink> sink;
    fs::path draft;
    on_root([&] {
        sink = detail::open_file_sink(file);
        draft = sink->draft();
        sink->write(header);
        // An NFS client that extends a file may pad its first page with zeros, over another rank's
        // rows. If there is no room, the writes will say so.
        std::error_code ignored;
        fs::resize_file(draft, header.size() + detail::raster_bytes(band.header.grid), ignored);
    });
    draft = broadcast(draft.string());
    const std::int64_t raster_offset = broadcast(std::ssize(header));
    together([&] {
        const File output = open_shared(file, draft, File::Access::write);
        on_file(file, "write to it; check that the disk has room", [&] {
            write_own_rows(output, band, raster_offset);
            output.sync();
        });
    });
    on_root([&] { sink->commit(); });
}

} // namespace vivace::mpi
