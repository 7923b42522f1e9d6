/// Streams the raster straight into the board's bitmap.

#include <functional>
#include <utility>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/pbm/pbm.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

/// Reads the images of a file, which Netpbm allows to be several.
class PbmReader {
public:
    explicit PbmReader(Input& input) : input_(input), bytes_(input.bytes) {}

    /// Stops after the one that is picked, since a series may be long.
    Loaded read() {
        bool more = true;
        while (more && (input_.picked.empty() || input_.options.pick == every_pattern)) {
            header_ = take_header();
            check_size();
            Cells cells =
                Cells::of_rows(width(), height(), std::bind_front(&PbmReader::read_rows, this));
            more = another_image_follows(input_, "14", width(), height(), header_.raw,
                                         header_ended_in_crlf_);
            if (input_.wants_next()) {
                input_.add({.pattern = board_under(header_, std::move(cells)),
                            .format = Format::pbm,
                            .names_rule = header_.rule != Rule()});
            }
        }
        input_.count += more ? 1 : 0;
        return input_.finish("image", "the first of several");
    }

private:
    std::int64_t width() const { return header_.grid.width(); }
    std::int64_t height() const { return header_.grid.height(); }

    [[noreturn]] void fail_cut_off() const {
        input_.fail(
            fmt::format("the image ends in row {} of {}; the file is cut off, or its header is "
                        "wrong",
                        row_ + 1, height()));
    }

    PbmHeader take_header() {
        const std::uint64_t longest =
            input_.options.memory / 8; // Its comments are copied several times.
        for (std::size_t wanted = 4096;; wanted *= 2) {
            const std::string_view start = bytes_.peek(wanted);
            if (auto parsed = parse_pbm_header(start, input_.name, input_.options)) {
                header_ended_in_crlf_ = start.substr(parsed->raster_offset - 1, 2) == "\r\n";
                bytes_.skip(parsed->raster_offset);
                return std::move(parsed->header);
            }
            if (start.size() < wanted) {
                input_.fail("the PBM header is cut off");
            }
            if (wanted >= longest) {
                refuse_over_limit("its header", std::nullopt, input_.options.memory,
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
                     board_bytes(width(), height()), input_.options.memory);
    }

    Bitmap read_rows(std::int64_t first, std::int64_t count) {
        Bitmap band(width(), count); // Its pages are committed only as the rows arrive.
        row_ = first;
        if (header_.raw && is_thin(width(), height())) {
            const std::size_t size = count * pbm_row_bytes(width());
            if (const std::string_view rows = bytes_.peek(size); rows.size() >= size) {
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
            const std::string_view piece = bytes_.peek(size).substr(0, size);
            if (piece.size() < size) {
                fail_cut_off();
            }
            unpack_pbm_row(piece, cells, row.subspan(words_for(x), words_for(cells)));
            bytes_.skip(size);
        }
    }

    void read_plain_row(std::span<Word> row) {
        for (std::int64_t x = 0; x < width(); ++x) {
            skip_netpbm_filler(input_);
            const std::string_view cell = bytes_.peek(1).substr(0, 1);
            if (cell.empty()) {
                fail_cut_off();
            }
            if (cell != "0" && cell != "1") {
                input_.fail(fmt::format("row {}, column {} is {}, but a cell must be 0 or 1",
                                        row_ + 1, x + 1, quoted_excerpt(cell)));
            }
            row[x / word_bits] |= Word{cell == "1"} << (x % word_bits);
            bytes_.skip(1);
        }
    }

    Input& input_;
    ByteReader& bytes_;
    PbmHeader header_;
    std::int64_t row_ = 0;
    bool header_ended_in_crlf_ = false;
};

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

bool starts_as_netpbm(std::string_view start, std::string_view kinds) {
    return start.size() > 2 && start[0] == 'P' && scan::one_of(start[1], kinds) &&
           scan::one_of(start[2], " \t\r\n#") &&
           scan::one_of(scan::first(scan::trim_left(start.substr(2))),
                        start[1] == '7' ? "#WHDMT" : "#-0123456789");
}

void skip_netpbm_filler(Input& input, bool has_comments) {
    std::uint64_t skipped = 0;
    for (bool in_comment = false;; input.bytes.skip(1)) {
        const std::string_view ahead = input.bytes.peek(1);
        const char c = scan::first(ahead);
        in_comment = (in_comment || (c == '#' && has_comments)) && c != '\n' && c != '\r';
        if (ahead.empty() || (!in_comment && !scan::space(c))) {
            return;
        }
        if (constexpr std::uint64_t most = 1U << 20U; ++skipped > most) {
            input.fail("more than a mebibyte of spaces or comments; the file is damaged");
        }
    }
}

bool another_image_follows(Input& input, std::string_view kinds, std::int64_t width,
                           std::int64_t height, bool is_raw, bool header_ended_in_crlf) {
    // Else the last byte of the cells could pass for a space after them.
    if (is_raw && header_ended_in_crlf && !input.bytes.peek(1).empty()) {
        input.fail("the header ends in CR LF, which shifts the cells; copy the file as binary");
    }
    skip_netpbm_filler(input, /*has_comments=*/!is_raw);
    const std::string_view start = input.bytes.peek(netpbm_glance);
    if (!start.empty() && !starts_as_netpbm(start, kinds)) {
        input.fail(fmt::format("there is more data than {}x{} cells; check the size in the header",
                               width, height));
    }
    return !start.empty();
}

std::optional<Loaded> stream_pbm(Input& input) {
    return PbmReader(input).read();
}

Loaded read_pbm(const Document& document, const Passage& passage) {
    LoadOptions options = document.options();
    options.pick = options.pick == every_pattern ? every_pattern : 0;
    Input input{ByteReader::of_memory(scan::trim_left(passage.text)), std::string(document.name()),
                options};
    return PbmReader(input).read();
}

} // namespace vivace::detail
