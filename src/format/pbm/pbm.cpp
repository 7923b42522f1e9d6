#include "format/pbm/pbm.hpp"

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/topology.hpp"
#include "format/formats.hpp"
#include "format/text/golly.hpp"
#include "format/text/remarks.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

static_assert(std::endian::native == std::endian::little,
              "a word of cells is taken to lie in memory as its bytes do in a PBM row");

constexpr std::string_view pbm_rule_key = "vivace rule ";
constexpr std::string_view pbm_generation_key = "vivace generation ";
/// Goes before a comment of the pattern's own that could be taken for one of the above.
constexpr std::string_view pbm_comment_key = "vivace comment ";

constexpr Word mirror_each_byte(Word word) {
    word = ((word & 0xF0F0F0F0F0F0F0F0) >> 4U) | ((word & 0x0F0F0F0F0F0F0F0F) << 4U);
    word = ((word & 0xCCCCCCCCCCCCCCCC) >> 2U) | ((word & 0x3333333333333333) << 2U);
    return ((word & 0xAAAAAAAAAAAAAAAA) >> 1U) | ((word & 0x5555555555555555) << 1U);
}

void copy_mirrored(const char* from, char* to, std::size_t size) {
    const auto copy = [&](std::size_t offset, std::size_t count) {
        Word word = 0;
        std::memcpy(&word, from + offset, count);
        word = mirror_each_byte(word);
        std::memcpy(to + offset, &word, count);
    };
    const std::size_t whole = size - (size % sizeof(Word));
    for (std::size_t offset = 0; offset < whole; offset += sizeof(Word)) {
        copy(offset, sizeof(Word));
    }
    if (whole < size) {
        copy(whole, size - whole);
    }
}

class PbmHeaderParser {
public:
    explicit PbmHeaderParser(const Document& document)
        : document_(document), rest_(document.text()) {}

    std::optional<ParsedPbmHeader> parse() {
        const std::string_view magic = scan::take(rest_, 2);
        if (magic.size() == 2 && magic != "P1" && magic != "P4") {
            document_.fail(magic, "a PBM file starts with P1 or P4");
        }
        header_.raw = magic == "P4";
        const auto width = take_side();
        const auto height = width ? take_side() : std::nullopt;
        if (!height || (rest_.starts_with('#') && !take_comment())) {
            return std::nullopt;
        }
        header_.grid = document_.at(rest_, [&] { return Grid(*width, *height); });
        // A checkpoint with no rule of its own is under Life, whatever its comments say.
        rule_ = rule_.empty() && !is_checkpoint_ ? remarked_rule_ : rule_;
        if (!rule_.empty()) {
            apply_rule();
        }
        scan::take(rest_, 1); // One space ends the header; what follows is cells, whatever it is.
        header_.comments = std::move(comments_).lines();
        return ParsedPbmHeader{std::move(header_), scan::between(document_.text(), rest_).size()};
    }

private:
    std::optional<std::int64_t> take_side() {
        while ((rest_ = scan::trim_left(rest_)).starts_with('#')) {
            if (!take_comment()) {
                return std::nullopt;
            }
        }
        const std::string_view digits = scan::take_while(rest_, scan::digit);
        if (rest_.empty()) {
            return std::nullopt;
        }
        if (!scan::space(rest_[0]) && rest_[0] != '#') {
            document_.fail_unexpected(rest_, "in the PBM header, where width and height should be");
        }
        const auto side = scan::to_int64(digits);
        if (!side) {
            document_.fail(digits, fmt::format("{} is too large for the side of a board",
                                               quoted_excerpt(digits)));
        }
        return side;
    }

    /// Leaves the line end. Returns false if there is none yet.
    bool take_comment() {
        const std::string_view line = scan::take(rest_, rest_.find_first_of("\r\n"));
        std::string_view text = line.substr(1);
        if (rest_.empty()) {
            return false;
        }
        scan::take_char(text, ' ');
        if (scan::take_prefix(text, pbm_rule_key)) {
            rule_ = scan::trim(text);
        } else if (scan::take_prefix(text, pbm_generation_key)) {
            if (text = scan::trim(text); !scan::all_digits(text)) {
                document_.fail(text, fmt::format("{} is no generation", quoted_excerpt(text)));
            }
            header_.generation = document_.at(text, [&] { return parse_stored_integer(text); });
        } else {
            if (!scan::take_prefix(text, pbm_comment_key)) {
                const std::string_view rule = find_rule_remark(line);
                remarked_rule_ = rule.empty() ? remarked_rule_ : rule;
            }
            is_checkpoint_ = is_checkpoint_ || text.starts_with(mark_prefix);
            comments_.add(document_, " " + std::string(text));
        }
        return true;
    }

    void apply_rule() {
        const StatedRule stated = read_stated_rule(document_, rule_);
        header_.rule = stated.rule;
        if (!scan::has(rule_, ':')) {
            return;
        }
        if (!stated.grid.is_board() || stated.grid.width() != header_.grid.width() ||
            stated.grid.height() != header_.grid.height()) {
            document_.fail(rule_, fmt::format("the grid of {} is not the image's size, {}x{}; "
                                              "correct or remove this comment",
                                              quoted_excerpt(rule_), header_.grid.width(),
                                              header_.grid.height()));
        }
        header_.grid = stated.grid;
    }

    const Document& document_;
    std::string_view rest_;
    std::string_view rule_;
    std::string_view remarked_rule_;
    bool is_checkpoint_ = false;
    PbmHeader header_;
    Comments comments_;
};

} // namespace

std::optional<ParsedPbmHeader> parse_pbm_header(std::string_view start, std::string_view name,
                                                LoadOptions options) {
    options.memory = resolve_memory(options.memory);
    return PbmHeaderParser(Document(start, printable(name), options)).parse();
}

std::string format_pbm_header(const PbmHeader& header) {
    const Grid& grid = header.grid;
    std::string text = header.raw ? "P4\n" : "P1\n";
    // A board with dead edges needs no suffix, and one with no cells has none.
    const bool plain = grid.topology() == Grid::Topology::plane || has_no_cells(grid);
    if (!plain || header.rule != Rule()) {
        text +=
            fmt::format("# {}{}\n", pbm_rule_key, to_string(header.rule, plain ? Grid() : grid));
    }
    if (header.generation != 0) {
        text += fmt::format("# {}{}\n", pbm_generation_key, header.generation.to_string());
    }
    for (const std::string& line : comment_lines(header.comments)) {
        const bool clashes = scan::begins(line, pbm_rule_key) ||
                             scan::begins(line, pbm_generation_key) ||
                             scan::begins(line, pbm_comment_key) ||
                             !find_rule_remark(fmt::format("# {}", line)).empty();
        text += fmt::format("# {}{}\n", clashes ? pbm_comment_key : "", line);
    }
    return text + fmt::format("{} {}\n", grid.width(), grid.height());
}

void unpack_pbm_row(std::span<const char> bytes, std::int64_t width, std::span<Word> row) {
    copy_mirrored(bytes.data(), reinterpret_cast<char*>(row.data()), bytes.size());
    if (width % word_bits != 0) {
        row.back() &= low_bits(width % word_bits);
    }
}

void pack_pbm_row(std::span<const Word> row, std::span<char> bytes) {
    copy_mirrored(reinterpret_cast<const char*>(row.data()), bytes.data(), bytes.size());
}

void unpack_short_pbm_rows(std::span<const char> bytes, Bitmap& rows) {
    const auto stride = static_cast<std::int64_t>(8 * pbm_row_bytes(rows.width()));
    std::vector<Word> joined(words_for(stride * rows.height()));
    unpack_pbm_row(bytes, stride * rows.height(), joined);
    const Word cells = low_bits(rows.width());
    for (std::int64_t at = 0; Word & row : rows.words()) {
        row = word_at(joined, std::exchange(at, at + stride)) & cells;
    }
}

std::string pack_short_pbm_rows(const Bitmap& rows) {
    const auto stride = static_cast<std::int64_t>(8 * pbm_row_bytes(rows.width()));
    std::vector<Word> joined(words_for(stride * rows.height()));
    for (std::int64_t at = 0; const Word row : rows.words()) {
        merge_word_at(joined, std::exchange(at, at + stride), row);
    }
    std::string bytes(stride * rows.height() / 8, '\0');
    pack_pbm_row(joined, bytes);
    return bytes;
}

void write_pbm(const Pattern& pattern, Sink& sink) {
    const Rect frame = frame_of(pattern);
    const Grid grid = pattern.grid().is_board()
                          ? pattern.grid()
                          : Grid(frame.width.to_int64(), frame.height.to_int64());
    sink.write(format_pbm_header({grid, pattern.rule(), pattern.generation(), pattern.comments()}));
    if (has_no_cells(grid)) {
        return;
    }
    if (is_thin(grid.width(), grid.height())) {
        for (std::int64_t top = 0; top < grid.height(); top += ThinPatch::rows_per_band) {
            const Rect band{frame.x, frame.y + top, grid.width(),
                            std::min(ThinPatch::rows_per_band, grid.height() - top)};
            sink.write(pack_short_pbm_rows(*PatternAccess::cells(pattern).share_bitmap(band)));
        }
        return;
    }
    std::string bytes;
    for_each_row(PatternAccess::cells(pattern), frame, [&](std::span<const Word> row) {
        constexpr std::int64_t piece_cells = 1 << 22;
        for (std::int64_t x = 0; x < grid.width(); x += piece_cells) {
            bytes.resize(pbm_row_bytes(std::min(piece_cells, grid.width() - x)));
            pack_pbm_row(row.subspan(x / word_bits), bytes);
            sink.write(bytes);
        }
    });
}

} // namespace vivace::detail
