#include "pbm_file.hpp"

#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "format/bytes/posix.hpp"
#include "format/streams.hpp"
#include "frame/interrupt.hpp"
#include "job/raw_board.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

namespace fs = std::filesystem;

/// One rank's view of a file. Its rows are contiguous, so MPI-IO would add nothing to plain reads
/// and writes, and Open MPI's fails on long paths and on some names under Lustre.
class File {
public:
    /// `access` is `O_RDONLY` or `O_WRONLY`, and `name` is what messages call the file.
    File(const fs::path& path, int access, std::string name)
        : name_(std::move(name)), descriptor_(open(path.c_str(), access | O_CLOEXEC)) {
        check(descriptor_.is_open(), "open it; all ranks must see the same file system");
    }

    void read(std::int64_t offset, std::span<char> bytes) {
        check(detail::transfer_at(pread, descriptor_.number(), offset, bytes),
              "read all of its rows");
    }
    void write(std::int64_t offset, std::span<char> bytes) {
        check(detail::transfer_at(pwrite, descriptor_.number(), offset, bytes), cannot_write);
    }
    void sync() { check(fsync(descriptor_.number()) == 0, cannot_write); }

private:
    static constexpr std::string_view cannot_write = "write to it; check that the disk has room";

    void check(bool succeeded, std::string_view what) const {
        if (!succeeded) {
            const std::string cause = detail::describe_errno(errno);
            throw Error(fmt::format("{}: rank {} cannot {} ({})", name_, my_rank(), what, cause));
        }
    }

    std::string name_;
    detail::Descriptor descriptor_;
};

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

void write_own_rows(File& file, const Band& band, std::int64_t raster_offset) {
    const auto bitmap = band.cells.share_bitmap(band.area());
    const std::size_t row_bytes = detail::pbm_row_bytes(bitmap->width());
    for_each_batch(band, [&](RowRange rows, std::int64_t offset, std::span<char> bytes) {
        for (std::int64_t y = 0; y < rows.count; ++y) {
            detail::pack_pbm_row(bitmap->row(rows.first + y),
                                 bytes.subspan(y * row_bytes, row_bytes));
        }
        file.write(raster_offset + offset, bytes);
    });
}

} // namespace

bool is_compressed(const fs::path& file) {
    return detail::scan::is(file.extension().native(), ".gz");
}

void read_pbm_rows(const fs::path& file, std::int64_t raster_offset, Band& band) {
    together([&] {
        File input(file, O_RDONLY, file.string());
        Bitmap bitmap(band.header.grid.width(), band.rows().count);
        const std::size_t row_bytes = detail::pbm_row_bytes(bitmap.width());
        for_each_batch(band, [&](RowRange rows, std::int64_t offset, std::span<char> bytes) {
            input.read(raster_offset + offset, bytes);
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
        File output(draft, O_WRONLY, file.string());
        write_own_rows(output, band, raster_offset);
        output.sync();
    });
    on_root([&] { sink->commit(); });
}

} // namespace vivace::mpi
