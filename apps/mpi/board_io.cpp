#include "board_io.hpp"

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/scan.hpp"
#include "frame/console.hpp"
#include "frame/interrupt.hpp"
#include "job/raw_board.hpp"
#include "options/options.hpp"
#include "pattern/origin.hpp"
#include "platform/file.hpp"
#include "world.hpp"

namespace vivace::mpi {
namespace {

namespace fs = std::filesystem;

using detail::PatternAccess;
using detail::PbmHeader;
using platform::File;

/// A cluster's file system likes large pieces.
constexpr std::int64_t shared_batch_bytes = 4 << 20;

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

/// What the root finds out before any cells move.
struct Survey : detail::RawBoard {
    Format format = Format::pbm;
    /// Either the root has the cells, or `raster_offset` says where they start in the file.
    detail::Cells cells{};
    std::shared_ptr<const detail::PatternOrigin> origin{};
};

Survey survey(const std::string& name, const ReadOptions& options,
              const detail::Overrides& overrides) {
    if (std::optional<detail::RawBoard> board = detail::peek_raw_board(name, options, overrides)) {
        const PbmHeader& header = board->header;
        splittable(header.rule, header.grid);
        auto origin = std::make_shared<const detail::PatternOrigin>(
            detail::PatternOrigin{.file = name,
                                  .rule = header.rule,
                                  .grid = header.grid,
                                  .has_comments = !header.comments.empty(),
                                  .has_generation = header.generation != 0});
        return {std::move(*board), Format::pbm, {}, std::move(origin)};
    }
    const detail::Source source = cli::load_named_source(name, options, overrides);
    const Pattern& pattern = source.pattern;
    PbmHeader header{splittable(pattern.rule(), pattern.grid()), pattern.rule(),
                     pattern.generation(), pattern.comments()};
    if (source.mark) {
        header.comments.push_back(to_comment(*source.mark));
    }
    return {{header}, source.format, PatternAccess::cells(pattern), PatternAccess::origin(pattern)};
}

/// The root expands one band at a time, so a small pattern can go on a board of any size.
void scatter(const detail::Cells& whole, Band& band) {
    const Banding banding(band.header.grid);
    const std::int64_t width = band.header.grid.width();
    const auto rows_for = [&](int rank) {
        const RowRange rows = banding.rows_of(rank);
        return detail::Cells(whole).take_bitmap({0, rows.first, width, rows.count});
    };
    if (is_root()) {
        for (int rank = 1; rank < banding.bands(); ++rank) {
            send(std::as_bytes(rows_for(rank).words()), rank);
        }
        band.cells = detail::Cells(rows_for(root));
    } else {
        Bitmap bitmap(width, band.rows().count);
        receive(std::as_writable_bytes(bitmap.words()), root);
        band.cells = detail::Cells(std::move(bitmap));
    }
}

/// The whole board on the root; nothing elsewhere.
Pattern gather(const Band& band) {
    const PbmHeader& header = band.header;
    const auto mine = band.cells.share_bitmap(band.area());
    if (!is_root()) {
        send(std::as_bytes(mine->words()), root);
        return {};
    }
    const Banding banding(header.grid);
    Bitmap whole(header.grid.width(), header.grid.height());
    std::ranges::copy(mine->words(), whole.words().begin());
    for (int rank = 1; rank < banding.bands(); ++rank) {
        const RowRange rows = banding.rows_of(rank);
        const std::size_t words = whole.words_per_row();
        receive(
            std::as_writable_bytes(whole.words().subspan(rows.first * words, rows.count * words)),
            rank);
    }
    return detail::board_under(header, detail::Cells(std::move(whole)));
}

bool can_write_in_parallel(const cli::Output& output) {
    return output.format() == Format::pbm && !output.is_stream() && !is_compressed(*output.file());
}

} // namespace

BandSource load_band(const std::string& name, const ReadOptions& options,
                     const detail::Overrides& overrides) {
    Survey found;
    on_root([&] { found = survey(name, options, overrides); });
    const std::string header = broadcast(detail::format_pbm_header(found.header));
    const std::int64_t raster_offset = broadcast(found.raster_offset);

    BandSource source;
    PatternAccess::origin(source.provenance) = found.origin;
    source.format = static_cast<Format>(broadcast(static_cast<std::int64_t>(found.format)));
    together([&] {
        source.band.header =
            is_root() ? found.header : detail::parse_pbm_header(header, name)->header;
        check_band_fits(source.band.header.grid, options.memory);
    });
    source.mark = detail::remove_marks(source.band.header.comments);
    if (raster_offset > 0) {
        together([&] {
            Band& band = source.band;
            const File input = open_shared(name, name, File::Access::read);
            detail::RowReader reader(input, name, raster_offset, band.header.grid,
                                     shared_batch_bytes);
            band.cells = detail::Cells(reader.rows(band.rows().first, band.rows().count));
        });
    } else {
        scatter(found.cells, source.band); // The root has checked the mark, in loading them.
    }
    if (raster_offset > 0 && source.mark) {
        detail::Fingerprint actual = fingerprint(source.band);
        actual.rule = broadcast(found.stated_rule);
        together([&] { detail::check_mark(*source.mark, actual, cli::printable(name)); });
    }
    return source;
}

BandSource load_band(const std::string& name, const cli::Arguments& arguments,
                     const Resources& resources) {
    ReadOptions options = cli::read_options(arguments);
    options.memory = resources.memory;
    return load_band(name, options, cli::overrides(arguments));
}

bool is_compressed(const fs::path& file) {
    return detail::scan::is(file.extension().string(), ".gz");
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
            const std::int64_t width = band.header.grid.width();
            std::uint64_t offset =
                raster_offset + (band.rows().first * std::uint64_t{detail::pbm_row_bytes(width)});
            detail::SinkTo rows([&](std::string_view bytes) {
                output.write_at(std::exchange(offset, offset + bytes.size()), bytes);
            });
            detail::RowWriter writer(rows, width, shared_batch_bytes);
            writer.add(*band.cells.share_bitmap(band.area()));
            writer.flush();
            output.sync();
        });
    });
    on_root([&] { sink->commit(); });
}

BandOutput::BandOutput(const cli::Arguments& arguments, Format input, const PbmHeader& header,
                       std::uint64_t memory, const Pattern& provenance) {
    on_root([&] {
        const cli::Output& output = root_output_.emplace(arguments, input);
        output.check_holds(provenance);
        output.check_holds(header.rule, header.grid);
        const double needed = Bitmap::bytes_needed(header.grid.width(), header.grid.height());
        if (can_write_in_parallel(output) && !arguments.has("--every")) {
            parallel_file_ = *output.file();
            root_output_.reset();
        } else {
            detail::check_memory("gathering the board on one rank", needed, memory,
                                 "write one generation to a PBM file, with -o FILE.pbm");
        }
    });
    parallel_file_ = broadcast(parallel_file_.string());
}

void BandOutput::write(const Band& band, cli::Effort effort) {
    if (!parallel_file_.empty()) {
        write_pbm(parallel_file_, band);
        return;
    }
    const Pattern whole = gather(band);
    on_root([&] { root_output_->write(whole, effort); });
}

void BandOutput::append(const Band& band) {
    const Pattern whole = gather(band);
    on_root([&] { root_output_->append(whole); });
}

void BandOutput::commit() {
    on_root([&] { root_output_->commit(); });
}

} // namespace vivace::mpi
