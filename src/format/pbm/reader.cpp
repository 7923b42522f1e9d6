/// Streams the raster straight into the board's bitmap.

#include <functional>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/pbm/pbm.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

constexpr std::size_t pbm_glance = 64;

/// Reads the images of a file, which Netpbm allows to be several.
class PbmReader {
public:
    PbmReader(ByteReader& bytes, std::string_view name, const ReadOptions& options)
        : bytes_(bytes), name_(name), options_(options) {}

    Pattern read_image() {
        header_ = take_header();
        check_size();
        return board_under(header_, Cells::of_rows(width(), height(),
                                                   std::bind_front(&PbmReader::read_rows, this)));
    }

    /// Anything but an image after the last row means that the header's size is wrong.
    bool another_image_follows() {
        const bool spaces_follow = scan::space(scan::first(bytes_.peek(1)));
        if (header_.raw && spaces_follow && header_ended_in_crlf_) {
            fail("the header ends in CR LF, which shifts the cells; copy the file as binary");
        }
        skip_filler();
        if (!bytes_.peek(1).empty() && !starts_as_pbm(bytes_.peek(pbm_glance))) {
            fail(fmt::format("there is more data than {}x{} cells; check the size in the header",
                             width(), height()));
        }
        return !bytes_.peek(1).empty();
    }

private:
    std::int64_t width() const { return header_.grid.width(); }
    std::int64_t height() const { return header_.grid.height(); }

    [[noreturn]] void fail(std::string_view message) const {
        throw Error(fmt::format("{}: {}", name_, message));
    }

    [[noreturn]] void fail_cut_off() const {
        fail(fmt::format("the image ends in row {} of {}; the file is cut off, or its header is "
                         "wrong",
                         row_ + 1, height()));
    }

    PbmHeader take_header() {
        const std::uint64_t longest = options_.memory / 8; // Its comments are copied several times.
        for (std::size_t wanted = 4096;; wanted *= 2) {
            const std::string_view start = bytes_.peek(wanted);
            if (auto parsed = parse_pbm_header(start, name_, options_)) {
                header_ended_in_crlf_ = start.substr(parsed->raster_offset - 1, 2) == "\r\n";
                bytes_.skip(parsed->raster_offset);
                return std::move(parsed->header);
            }
            if (start.size() < wanted) {
                fail("the PBM header is cut off");
            }
            if (wanted >= longest) {
                refuse_over_limit("its header", std::nullopt, options_.memory,
                                  "remove some comments");
            }
        }
    }

    void check_size() {
        if (const auto left = bytes_.remaining(); left && header_.raw && width() > 0) {
            row_ = static_cast<std::int64_t>(*left / pbm_row_bytes(width()));
            if (row_ < height()) {
                fail_cut_off();
            }
        }
        check_memory(fmt::format("a {}x{} board", width(), height()),
                     board_bytes(width(), height()), options_.memory);
    }

    Bitmap read_rows(std::int64_t first, std::int64_t count) {
        Bitmap band(width(), count); // Its pages are committed only as the rows arrive.
        row_ = first;
        if (header_.raw && is_thin(width(), height())) {
            const std::size_t size = count * pbm_row_bytes(width());
            if (const std::string_view rows = buffered(size); rows.size() >= size) {
                unpack_short_pbm_rows(rows.substr(0, size), band);
                bytes_.skip(size);
                return band;
            }
        }
        for (; row_ < first + count && width() > 0; ++row_) {
            if (header_.raw) {
                read_raw_row(band.row(row_ - first));
            } else {
                read_plain_row(band.row(row_ - first));
            }
        }
        return band;
    }

    /// In pieces, so that no buffer grows on the header's word.
    void read_raw_row(std::span<Word> row) {
        constexpr auto piece_cells = static_cast<std::int64_t>(8 * ByteReader::chunk_size);
        for (std::int64_t x = 0; x < width(); x += piece_cells) {
            const std::int64_t cells = std::min(piece_cells, width() - x);
            const std::size_t size = pbm_row_bytes(cells);
            const std::string_view piece = buffered(size).substr(0, size);
            if (piece.size() < size) {
                fail_cut_off();
            }
            unpack_pbm_row(piece, cells, row.subspan(words_for(x), words_for(cells)));
            bytes_.skip(size);
        }
    }

    void read_plain_row(std::span<Word> row) {
        for (std::int64_t x = 0; x < width(); ++x) {
            skip_filler();
            const std::string_view cell = buffered(1).substr(0, 1);
            if (cell.empty()) {
                fail_cut_off();
            }
            if (cell != "0" && cell != "1") {
                fail(fmt::format("row {}, column {} is {}, but a cell must be 0 or 1", row_ + 1,
                                 x + 1, quoted_excerpt(cell)));
            }
            row[x / word_bits] |= Word{cell == "1"} << (x % word_bits);
            bytes_.skip(1);
        }
    }

    /// Spaces and, in a plain image, comments.
    void skip_filler() {
        std::uint64_t skipped = 0;
        for (bool in_comment = false; !buffered(1).empty(); bytes_.skip(1)) {
            const char c = bytes_.peek(1)[0];
            in_comment = (in_comment || (c == '#' && !header_.raw)) && c != '\n' && c != '\r';
            if (!in_comment && !scan::space(c)) {
                return;
            }
            if (constexpr std::uint64_t most = 1U << 20U; ++skipped > most) {
                fail("more than a mebibyte of spaces among the cells; the file is damaged");
            }
        }
    }

    /// Reads ahead by a whole chunk whenever it has to read at all.
    std::string_view buffered(std::size_t count) {
        const std::string_view ready = bytes_.peek(0);
        return ready.size() >= count ? ready : bytes_.peek(ByteReader::chunk_size);
    }

    ByteReader& bytes_;
    std::string_view name_;
    const ReadOptions& options_;
    PbmHeader header_;
    std::int64_t row_ = 0;
    bool header_ended_in_crlf_ = false;
};

Loaded read_pbm_images(ByteReader& bytes, std::string_view name, const ReadOptions& options) {
    PbmReader reader(bytes, name, options);
    std::vector<Loaded> picked;
    std::size_t count = 0;
    bool more = true;
    while (more && (picked.empty() || options.pick == every_pattern)) {
        Pattern board = reader.read_image();
        more = reader.another_image_follows();
        if (is_picked(++count, options)) {
            const bool names_rule = board.rule() != Rule();
            picked.push_back({.pattern = std::move(board), .names_rule = names_rule});
        }
    }
    if (picked.empty()) {
        throw Error(fmt::format("{}: there is no image {} to pick; it holds {}", name, options.pick,
                                count));
    }
    if (more && options.pick == 0 && options.on_note) {
        options.on_note(fmt::format(
            "{}: took the first of several images; the `pick` option takes another", name));
    }
    return first_with_rest(std::move(picked), count + (more ? 1 : 0));
}

} // namespace

Pattern board_under(PbmHeader header, Cells cells) {
    Pattern board;
    board.set_rule(header.rule);
    board.set_grid(header.grid);
    board.set_generation(header.generation);
    board.set_comments(std::move(header.comments));
    PatternAccess::set_cells(board, std::move(cells));
    return board;
}

bool starts_as_pbm(std::string_view start) {
    return (scan::take_prefix(start, "p1") || scan::take_prefix(start, "p4")) &&
           scan::one_of(scan::first(start), " \t\r\n#") &&
           scan::one_of(scan::first(scan::trim_left(start)), "#-0123456789");
}

std::optional<Loaded> stream_pbm(ByteReader& bytes, std::string_view name,
                                 const ReadOptions& options) {
    return starts_as_pbm(bytes.peek(pbm_glance))
               ? std::optional(read_pbm_images(bytes, name, options))
               : std::nullopt;
}

Loaded read_pbm(const Document& document, const Passage& passage) {
    ByteReader bytes = ByteReader::of_memory(scan::trim_left(passage.text));
    ReadOptions options = document.options();
    options.pick = options.pick == every_pattern ? every_pattern : 0;
    options.on_note = {};
    return read_pbm_images(bytes, document.name(), options);
}

} // namespace vivace::detail
