/// Whether a format can hold a pattern, and the way to its writer.

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/history.hpp"
#include "core/text/commas.hpp"
#include "core/text/digits.hpp"
#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"
#include "format/formats.hpp"
#include "format/streams.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"
#include "pattern/origin.hpp"

namespace vivace::detail {
namespace {

std::optional<std::string> why_too_large(const Pattern& pattern, const Capacity& holds) {
    const bool lists_live_cells = holds.listed == Capacity::Listed::live_cells;
    const Rect frame = lists_live_cells ? pattern.bounds().value_or(Rect()) : frame_of(pattern);
    const std::string size =
        fmt::format("{} x {}", abbreviated(frame.width), abbreviated(frame.height));
    if (const Integer widest = Integer::parse(holds.widest);
        frame.width > widest || frame.height > widest) {
        return fmt::format("it is {} cells, and the limit is {} a side", size, abbreviated(widest));
    }
    const Integer area = frame.width * frame.height;
    // A board that is held bit by bit in memory is never too large to be saved that way.
    const Integer bits_held = Integer(PatternAccess::cells(pattern).bytes()) * 8;
    if (area <= holds.most_cells || (holds.grids == Capacity::Grids::boards && area <= bits_held) ||
        (lists_live_cells && pattern.population() <= holds.most_cells)) {
        return std::nullopt;
    }
    return lists_live_cells
               ? fmt::format("it has {} live cells, and the limit is {}",
                             abbreviated(pattern.population()), holds.most_cells)
               : fmt::format("it is {} cells, and the limit is {} in all", size, holds.most_cells);
}

/// What of the rule and the grid would be different after reading the file back.
std::vector<std::string> setting_lost(const Rule& rule, const Grid& grid, const Capacity& holds) {
    using enum Capacity::Grids;
    const bool is_plain = grid.is_board() && grid.topology() == Grid::Topology::plane;
    std::vector<std::string> lost;
    if (!holds.rule && rule != Rule()) {
        lost.push_back("the rule " + rule.to_string());
    } else if (holds.grids == boards && !rule_text_to_carry(rule).empty()) {
        lost.push_back("the file of the rule " + rule.to_string());
    }
    if (holds.grids == boards ? !grid.is_board() : holds.grids == dead_edges && !is_plain) {
        lost.push_back(grid.is_unbounded() ? "an unbounded grid" : "the grid " + grid.to_string());
    }
    return lost;
}

std::string joined(const std::vector<std::string>& phrases, std::string_view word) {
    std::string text;
    for (const std::string& phrase : phrases) {
        text.append(text.empty() ? "" : word).append(phrase);
    }
    return text;
}

} // namespace

std::optional<std::string> why_unwritable(const Pattern& pattern, Format format) {
    const std::string_view name = format_name(format);
    const Capacity& holds = entry_of(format).holds;
    if (!is_writable(format)) {
        return fmt::format("{} can be read but not written; use rle", name);
    }
    if (!suits(pattern.rule(), holds.rules)) {
        return fmt::format("{} {}; use rle or pbm", name,
                           why_unsuited(pattern.rule(), holds.rules));
    }
    if (!holds.states && PatternAccess::cells(pattern).has_states()) {
        std::vector<std::string_view> others = format_names(/*only_writable=*/true);
        std::erase_if(others,
                      [](std::string_view other) { return !holds_states(*format_named(other)); });
        const std::string flattening =
            has_marks(pattern.rule())
                ? fmt::format(", or to keep only the live cells, set the `rule` option to {}",
                              without_history(pattern.rule()).to_string())
                : "";
        return fmt::format("{} cannot hold more than two states; use {}{}", name,
                           list_in_words(others), flattening);
    }
    if (has_no_cells(pattern.grid()) && !holds.empty_board) {
        return fmt::format("{} cannot hold a board of size {}x{}; use json or pbm", name,
                           pattern.grid().width(), pattern.grid().height());
    }
    const Rect far = PatternAccess::cells(pattern).extent();
    if (holds.generation && std::max({pattern.generation().bit_width(), far.x.bit_width(),
                                      far.y.bit_width()}) > most_stored_bits) {
        return fmt::format("{} cannot hold a generation or a position of over {} digits", name,
                           with_commas(most_stored_digits));
    }
    if (holds.listed == Capacity::Listed::distinct_squares) {
        return std::nullopt;
    }
    if (is_bare_matrix(format) && !holds.empty_board && !pattern.grid().is_board() &&
        !pattern.bounds()) {
        return fmt::format("{} cannot hold a pattern with no cells and no size; use json or rle",
                           name);
    }
    if (const auto why = why_too_large(pattern, holds)) {
        return fmt::format("the pattern is too large for {}: {}; save it as macrocell (.mc)", name,
                           *why);
    }
    return std::nullopt;
}

bool was_read_from(const Pattern& pattern, const std::filesystem::path& file) {
    const auto& origin = PatternAccess::origin(pattern);
    std::error_code ignored;
    return origin && is_regular_file(file, ignored) && equivalent(origin->file, file, ignored);
}

void check_nothing_lost(const Pattern& pattern, const std::filesystem::path& file, Format format) {
    if (!was_read_from(pattern, file)) {
        return;
    }
    const PatternOrigin& origin = *PatternAccess::origin(pattern);
    const Capacity& holds = entry_of(format).holds;
    std::vector<std::string> lost = origin.left_out;
    if (origin.has_coordinates && holds.listed == Capacity::Listed::all_cells) {
        lost.emplace_back("the coordinates of its cells");
    }
    std::ranges::move(setting_lost(origin.rule, origin.grid, holds), std::back_inserter(lost));
    if (origin.has_comments && !holds.comments) {
        lost.emplace_back("its comments");
    }
    if (origin.has_generation && !holds.generation &&
        (!holds.rule || traits_of(origin.rule).is_timeless())) {
        lost.emplace_back("its generation");
    }
    if (!lost.empty()) {
        throw Error(fmt::format(
            "{}: saving over it{} would lose {}; save to another file{}", printable(file.string()),
            origin.left_out.empty() ? " as " + std::string(format_name(format)) : "",
            joined(lost, " and "), origin.left_out.empty() ? ", or as rle" : ""));
    }
}

Format checked_format(const Pattern& pattern, const std::filesystem::path& file,
                      std::optional<Format> requested) {
    const Format format = requested.value_or(format_of_extension(file).value_or(Format::rle));
    for (const auto& why :
         {requested ? std::nullopt : why_misnamed(file), why_unwritable(pattern, format)}) {
        if (why) {
            throw Error(printable(file.string()) + ": " + *why);
        }
    }
    check_nothing_lost(pattern, file, format);
    return format;
}

void save(const Pattern& given, Format format, Sink& sink, const NoteCallback& on_note,
          const std::optional<Fingerprint>& origin) {
    const Pattern pattern = marked(given, origin);
    if (const auto why = why_unwritable(pattern, format)) {
        throw Error(*why);
    }
    const FormatEntry& entry = entry_of(format);
    if (const auto lost = setting_lost(pattern.rule(), pattern.grid(), entry.holds);
        !lost.empty() && on_note) {
        on_note(fmt::format("{} cannot hold {}; rle and mc can", format_name(format),
                            joined(lost, " or ")));
    }
    if (const auto caveat =
            format == Format::rle && on_note ? golly_caveat(pattern) : std::nullopt) {
        on_note(*caveat);
    }
    entry.write(pattern, sink);
}

} // namespace vivace::detail

namespace vivace {

void write(const Pattern& pattern, const std::filesystem::path& file, const WriteOptions& options) {
    const Format format = detail::checked_format(pattern, file, options.format);
    const auto sink = detail::open_file_sink(file);
    detail::save(pattern, format, *sink, options.on_note);
    sink->commit();
}

std::string to_string(const Pattern& pattern, Format format) {
    std::string text;
    detail::SinkTo sink([&](std::string_view bytes) { text += bytes; });
    detail::save(pattern, format, sink, {});
    return text;
}

} // namespace vivace
