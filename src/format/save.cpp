/// What each format can hold, and the way to its writer.

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/commas.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/streams.hpp"
#include "format/writers.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

/// Golly keeps coordinates in 32 bits, and will not write RLE beyond this either.
constexpr std::int64_t widest_written = 1'000'000'000;

// Each keeps a file to some gigabytes, and lets through any board of 65536 x 65536.
constexpr std::int64_t most_listed_cells = std::int64_t{1} << 32U;
constexpr std::int64_t most_pbm_cells = std::int64_t{1} << 36U;

std::optional<std::string> why_too_large(const Pattern& pattern, Format format) {
    const bool lists_live_cells = format == Format::rle || format == Format::life106;
    const Rect frame = lists_live_cells ? pattern.bounds().value_or(Rect()) : frame_of(pattern);
    const std::string size =
        fmt::format("{} x {}", abbreviated(frame.width), abbreviated(frame.height));
    const std::int64_t widest = format == Format::life106 ? std::int64_t{1} << 61U : widest_written;
    if (frame.width > widest || frame.height > widest) {
        return fmt::format("it is {} cells, and the limit is {} a side", size, abbreviated(widest));
    }
    const Integer area = frame.width * frame.height;
    if (area <= most_listed_cells) {
        return std::nullopt;
    }
    if (lists_live_cells) {
        const Integer population = pattern.population();
        return population <= most_listed_cells
                   ? std::nullopt
                   : std::optional(fmt::format("it has {} live cells, and the limit is {}",
                                               abbreviated(population), most_listed_cells));
    }
    // A board that is held bit by bit in memory is never too large to be saved that way.
    const Integer bits_held = Integer(PatternAccess::cells(pattern).bytes()) * 8;
    if (format == Format::pbm && (area <= most_pbm_cells || area <= bits_held)) {
        return std::nullopt;
    }
    return fmt::format("it is {} cells, and the limit is {} in all", size,
                       format == Format::pbm ? most_pbm_cells : most_listed_cells);
}

/// What of the rule and the grid would be different after reading the file back.
std::string losses(const Pattern& pattern, Format format) {
    if (format == Format::rle || format == Format::mc) {
        return {};
    }
    const Grid& grid = pattern.grid();
    bool keeps_grid = grid.is_unbounded();
    if (format == Format::pbm) {
        keeps_grid = grid.is_board();
    } else if (is_bare_matrix(format)) {
        keeps_grid = grid.is_board() && grid.topology() == Grid::Topology::plane;
    }
    std::string lost;
    if (format != Format::pbm && pattern.rule() != Rule()) {
        lost = "the rule " + pattern.rule().to_string();
    }
    if (!keeps_grid) {
        lost += lost.empty() ? "" : " or ";
        const bool is_plain = grid.is_board() && grid.topology() == Grid::Topology::plane;
        lost += grid.is_unbounded() ? "an unbounded grid"
                : is_plain          ? "the edges of a board"
                                    : "the grid " + grid.to_string();
    }
    return lost;
}

} // namespace

std::vector<std::string> comment_lines(const std::vector<std::string>& comments) {
    std::vector<std::string> lines;
    for (std::string_view comment : comments) {
        do {
            std::string_view line = scan::trim_right(scan::take_line(comment));
            std::string& safe = lines.emplace_back();
            while (!line.empty()) {
                safe += printable(scan::take(line, line.find('\t')));
                safe += scan::take(line, 1);
            }
        } while (!comment.empty());
    }
    return lines;
}

std::optional<std::string> why_unwritable(const Pattern& pattern, Format format) {
    const std::string_view name = format_name(format);
    if (!is_writable(format)) {
        return fmt::format("{} can be read but not written; use rle", name);
    }
    if (is_bare_matrix(format) && pattern.rule().has_b0()) {
        return fmt::format("{} cannot hold a pattern under a B0 rule, whose background is alive; "
                           "use rle or pbm",
                           name);
    }
    if (has_no_cells(pattern.grid()) && format != Format::json && format != Format::pbm) {
        return fmt::format("{} cannot hold a board of size {}x{}; use json or pbm", name,
                           pattern.grid().width(), pattern.grid().height());
    }
    if (format == Format::mc) {
        return std::nullopt;
    }
    if (format == Format::csv && !pattern.grid().is_board() && !pattern.bounds()) {
        return "csv cannot hold a pattern with no cells and no size; use json or rle";
    }
    if (const auto why = why_too_large(pattern, format)) {
        return fmt::format("the pattern is too large for {}: {}; save it as macrocell (.mc)", name,
                           *why);
    }
    return std::nullopt;
}

void save(const Pattern& pattern, Format format, Sink& sink, const NoteCallback& on_note) {
    if (const auto why = why_unwritable(pattern, format)) {
        throw Error(*why);
    }
    if (const std::string lost = losses(pattern, format); !lost.empty() && on_note) {
        on_note(fmt::format("{} cannot hold {}; rle and mc can", format_name(format), lost));
    }
    switch (format) {
    case Format::json:
        return write_json(pattern, sink);
    case Format::csv:
        return write_csv(pattern, sink);
    case Format::cells:
        return write_picture(pattern, sink);
    case Format::life106:
        return write_life106(pattern, sink);
    case Format::mc:
        return write_macrocell(pattern, sink);
    case Format::pbm:
        return write_pbm(pattern, sink);
    default:
        return write_rle(pattern, sink);
    }
}

} // namespace vivace::detail
