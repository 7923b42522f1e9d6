#include "pbm_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <random>

#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>
#include <mpi.h>

#include "core/text/scan.hpp"
#include "format/bytes/posix.hpp"
#include "frame/interrupt.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

namespace fs = std::filesystem;

/// One rank's view of a file. Ranks open it separately, since their rows are contiguous and
/// collective calls would add nothing but ways to be left waiting when one rank fails.
class File {
public:
    /// `access` is `O_RDONLY` or `O_WRONLY`, and `name` is what messages call the file.
    File(const fs::path& path, int access, std::string name)
        : name_(std::move(name)), descriptor_(open(path.c_str(), access | O_CLOEXEC)) {
        if (!descriptor_.is_open()) {
            throw Error(fmt::format("{}: rank {} cannot open it: {}; all ranks must see the same "
                                    "file system",
                                    name_, my_rank(), detail::describe_errno(errno)));
        }
        // Open MPI 4 overflows a buffer on a long path, and makes a lock file beside a short one.
        const fs::path alias = fmt::format("/proc/self/fd/{}", descriptor_.number());
        check(MPI_File_open(MPI_COMM_SELF, (exists(alias) ? alias : path).c_str(),
                            access == O_RDONLY ? MPI_MODE_RDONLY : MPI_MODE_WRONLY, MPI_INFO_NULL,
                            &handle_),
              "open it through MPI-IO");
    }
    File(const File&) = delete;
    File(File&&) = delete;
    File& operator=(const File&) = delete;
    File& operator=(File&&) = delete;
    ~File() { MPI_File_close(&handle_); }

    void read(std::int64_t offset, std::span<char> bytes) {
        MPI_Status status{};
        const int code = MPI_File_read_at(handle_, offset, bytes.data(),
                                          static_cast<int>(bytes.size()), MPI_BYTE, &status);
        check(code == MPI_SUCCESS ? code_of(status, bytes) : code, "read all of its rows");
    }

    void write(std::int64_t offset, std::span<const char> bytes) {
        MPI_Status status{};
        const int code = MPI_File_write_at(handle_, offset, bytes.data(),
                                           static_cast<int>(bytes.size()), MPI_BYTE, &status);
        check(code == MPI_SUCCESS ? code_of(status, bytes) : code, cannot_write);
    }

    void sync() { check(MPI_File_sync(handle_), cannot_write); }

private:
    static constexpr std::string_view cannot_write = "write to it; check that the disk has room";

    /// Open MPI reports some failures only as a short count.
    static int code_of(const MPI_Status& status, std::span<const char> bytes) {
        int count = 0;
        MPI_Get_count(&status, MPI_BYTE, &count);
        return count == std::ssize(bytes) ? MPI_SUCCESS : MPI_ERR_IO;
    }

    void check(int code, std::string_view failure) const {
        if (code != MPI_SUCCESS) {
            std::array<char, MPI_MAX_ERROR_STRING> cause{};
            int length = 0;
            MPI_Error_string(code, cause.data(), &length);
            throw Error(
                fmt::format("{}: rank {} cannot {} ({})", name_, my_rank(), failure, cause.data()));
        }
    }

    std::string name_;
    detail::Descriptor descriptor_;
    MPI_File handle_ = MPI_FILE_NULL;
};

/// Calls `use(rows, offset, bytes)` for a few of the band's rows at a time, with their place in the
/// raster and a buffer of their size. Even the widest row is far below MPI's limit of 2 GiB.
template <class Use>
void for_each_batch(const Band& band, Use use) {
    constexpr std::int64_t usual_bytes = std::int64_t{4} << 20;
    const Rows all = band.rows();
    const auto row_bytes =
        static_cast<std::int64_t>(detail::pbm_row_bytes(band.header.grid.width()));
    if (row_bytes == 0) {
        return;
    }
    const std::int64_t batch = std::max<std::int64_t>(1, usual_bytes / row_bytes);
    std::vector<char> buffer(std::min(batch, all.count) * row_bytes);
    for (std::int64_t y = 0; y < all.count; y += batch) {
        const Rows rows{y, std::min(batch, all.count - y)};
        use(rows, (all.first + y) * row_bytes, std::span(buffer).first(rows.count * row_bytes));
    }
}

void write_own_rows(File& file, const Band& band, std::int64_t raster_offset) {
    const auto bitmap = band.cells.share_bitmap(band.area());
    const std::size_t row_bytes = detail::pbm_row_bytes(bitmap->width());
    for_each_batch(band, [&](Rows rows, std::int64_t offset, std::span<char> bytes) {
        for (std::int64_t y = 0; y < rows.count; ++y) {
            detail::pack_pbm_row(bitmap->row(rows.first + y),
                                 bytes.subspan(y * row_bytes, row_bytes));
        }
        file.write(raster_offset + offset, bytes);
    });
}

/// The file that is to take another's place. Only the root has one.
class Draft {
public:
    explicit Draft(const fs::path& file) : name_(file.string()) {
        std::error_code error;
        target_ = fs::weakly_canonical(fs::absolute(file), error); // A link keeps its target.
        path_ = target_.parent_path() / fmt::format(".vivace-{:08x}.tmp", std::random_device()());
        check(detail::Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666)).is_open());
        if (const fs::file_status old = fs::status(target_, error); exists(old)) {
            fs::permissions(path_, old.permissions() | fs::perms::owner_write, error);
        }
    }
    Draft(const Draft&) = delete;
    Draft(Draft&&) = delete;
    Draft& operator=(const Draft&) = delete;
    Draft& operator=(Draft&&) = delete;
    ~Draft() { unlink(path_.c_str()); }

    const fs::path& path() const { return path_; }

    void commit() const {
        check(rename(path_.c_str(), target_.c_str()) == 0);
        // Some file systems cannot sync a folder; the file is whole either way.
        fsync(detail::Descriptor(open(target_.parent_path().c_str(), O_RDONLY)).number());
    }

private:
    void check(bool succeeded) const {
        if (!succeeded) {
            throw Error(
                fmt::format("{}: cannot write it: {}", name_, detail::describe_errno(errno)));
        }
    }

    std::string name_;
    fs::path target_;
    fs::path path_;
};

} // namespace

std::optional<detail::ParsedPbmHeader> peek_pbm(const fs::path& file) {
    std::error_code error;
    if (!is_regular_file(file, error)) {
        return std::nullopt;
    }
    constexpr std::size_t longest_header = std::size_t{1} << 20U;
    std::string start(longest_header, '\0');
    start.resize(
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    auto parsed =
        start.starts_with("P4") ? detail::parse_pbm_header(start, file.string()) : std::nullopt;
    if (!parsed) {
        return std::nullopt;
    }
    const Grid& grid = parsed->header.grid;
    const std::uintmax_t needed =
        parsed->raster_offset + (detail::pbm_row_bytes(grid.width()) * grid.height());
    const std::uintmax_t size = file_size(file);
    if (size < needed) {
        throw Error(fmt::format("{}: the file has {} bytes, but a {}x{} board needs {}; it was "
                                "probably cut short, so copy it again",
                                file.string(), size, grid.width(), grid.height(), needed));
    }
    // The ordinary reader knows what more bytes can mean: a second image, or a mangled header.
    return size == needed ? parsed : std::nullopt;
}

bool is_compressed(const fs::path& file) {
    return detail::scan::is(file.extension().native(), ".gz");
}

void read_pbm_rows(const fs::path& file, std::int64_t raster_offset, Band& band) {
    together([&] {
        File input(file, O_RDONLY, file.string());
        Bitmap bitmap(band.header.grid.width(), band.rows().count);
        const std::size_t row_bytes = detail::pbm_row_bytes(bitmap.width());
        for_each_batch(band, [&](Rows rows, std::int64_t offset, std::span<char> bytes) {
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
    std::optional<Draft> draft;
    on_root([&] { draft.emplace(file); });
    const fs::path path = broadcast(is_root() ? draft->path().string() : "");
    const std::string header = broadcast(detail::format_pbm_header(band.header));
    together([&] {
        File output(path, O_WRONLY, file.string());
        if (is_root()) {
            output.write(0, header);
        }
        write_own_rows(output, band, std::ssize(header));
        output.sync();
    });
    on_root([&] { draft->commit(); });
}

} // namespace vivace::mpi
