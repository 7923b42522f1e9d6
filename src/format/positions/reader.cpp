/// Lists of positions, with or without the header of Life 1.06, and Life 1.05's blocks of
/// pictures. As in Golly, one reader takes both, so a file with the other one's header is read.

#include <map>
#include <utility>

#include <fmt/core.h>

#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/formats.hpp"
#include "format/matrix/fields.hpp"
#include "format/positions/pairs.hpp"
#include "format/text/framing.hpp"
#include "format/text/golly.hpp"
#include "format/text/remarks.hpp"

namespace vivace::detail {
namespace {

struct Position {
    Integer x{};
    Integer y{};
};

/// Gathers cells up to 2^64 apart, at any distance from the origin, in blocks of a side that a
/// `CellsBuilder` takes. The first is centred on the first cell.
class FarCells {
public:
    void add(const Position& cell) {
        anchor_ = anchor_.value_or(cell);
        Integer x = cell.x - anchor_->x;
        Integer y = cell.y - anchor_->y;
        std::pair<std::int64_t, std::int64_t> block;
        const std::uint64_t bits = std::max(x.bit_width(), y.bit_width());
        if (bits > 64) {
            throw Error("the pattern is over 2^64 cells across, which only macrocell can hold");
        }
        if (bits >= block_bits) {
            const Integer half = Integer::power_of_two(block_bits - 1);
            block = {((x + half) >> block_bits).to_int64(), ((y + half) >> block_bits).to_int64()};
            x -= Integer(block.first) << block_bits;
            y -= Integer(block.second) << block_bits;
        }
        blocks_[block].add_word(x.to_int64(), y.to_int64(), 1);
    }

    Cells build() && {
        Cells all;
        for (auto& [block, builder] : blocks_) {
            const Cells cells = std::move(builder).build().translated(
                anchor_->x + (Integer(block.first) << block_bits),
                anchor_->y + (Integer(block.second) << block_bits));
            all = all.empty() ? cells : all | cells;
        }
        return all;
    }

private:
    static constexpr std::uint64_t block_bits = 61;

    std::optional<Position> anchor_;
    std::map<std::pair<std::int64_t, std::int64_t>, CellsBuilder> blocks_;
};

class LifeReader {
public:
    LifeReader(const Document& document, bool y_first) : document_(document), y_first_(y_first) {}

    void read_line(std::string_view line) {
        if (scan::take_char(line, '#')) {
            read_directive(line);
        } else if (line.starts_with("//") || scan::one_of(line[0], "!%")) {
            comments_.add(document_, line.substr(line[0] == '/' ? 2 : 1));
        } else if (scan::one_of(line[0], ".*OoXx") &&
                   line.find_first_of("0123456789") == scan::npos) {
            read_row(line);
        } else {
            read_pairs(line);
        }
    }

    void read_pairs(std::string_view text) {
        leave_out_comments(document_, text);
        for_each_position(text, [&](const Position& cell, std::string_view where) {
            document_.at(where, [&] { cells_.add(cell); });
            if (count_++ == 0) {
                first_ = cell;
            } else {
                first_is_largest_ = first_is_largest_ && std::min(cell.x, cell.y) >= 0 &&
                                    cell.x < first_.x && cell.y < first_.y;
            }
            negatives_ += std::min(cell.x, cell.y) < 0 ? 1 : 0;
            end_mark_ = cell.x == -1 && cell.y == -1 ? where : std::string_view();
        });
    }

    std::int64_t count() const { return count_; }

    /// Courses put a size above a list and a mark below it, and both look like cells.
    void refuse_doubtful_cells(std::string_view first_row, bool has_header) const {
        const auto refuse = [&](std::string_view pair, std::string_view doubt) {
            document_.fail(pair, fmt::format("{}; if so remove it; if it is a cell, set the "
                                             "`format` option to positions",
                                             doubt));
        };
        if (first_is_largest_ && count_ > 1 && !has_header) {
            refuse(first_row, "the first pair is beyond all others, and may be the board's size");
        }
        if (!end_mark_.empty() && negatives_ == 1) {
            refuse(end_mark_, "the last pair, -1 -1, may be an end mark");
        }
        if (scan::trim(first_row) == "0,1" && !has_header) {
            document_.note(first_row,
                           "took the first pair for a cell; if it is a pandas header, remove it");
        }
    }

    /// Under an `#R` line, coordinates are Golly's.
    Loaded finish(const Passage& passage) && {
        const StatedRule stated = read_stated_rule(document_, rule_.value_or(passage.rule));
        const Point origin = rule_ ? golly_origin(stated.grid) : Point();
        Loaded list = make_pattern(document_, scan::trim_left(passage.text), stated,
                                   std::move(cells_).build().translated(origin.x, origin.y),
                                   std::move(comments_));
        take_setting_remarks(list.pattern);
        return list;
    }

private:
    template <class Visit>
    void for_each_position(std::string_view text, Visit visit) const {
        const auto coordinate = [&](std::string_view digits) {
            const auto small = scan::to_int64(digits);
            return small ? Integer(*small)
                         : document_.at(digits, [&] { return parse_stored_integer(digits); });
        };
        const auto flaw = for_each_pair(text, [&](const NumberPair& pair) {
            const bool swapped = y_first_ && !pair.is_labelled;
            visit(Position{coordinate(swapped ? pair.y : pair.x),
                           coordinate(swapped ? pair.x : pair.y)},
                  pair.x);
        });
        if (flaw) {
            const std::string_view before = scan::between(text, *flaw);
            const std::size_t start = std::min(before.find_last_of("\n([{"), before.size());
            const std::string_view item =
                scan::trim(text.substr(start == before.size() ? 0 : start));
            document_.fail(*flaw, fmt::format("{} is no position; it takes two whole numbers, x "
                                              "and y, and its brackets must pair up",
                                              quoted_excerpt(scan::first_line(item))));
        }
    }

    void read_directive(std::string_view line) {
        const std::string_view tag = scan::take_while(line, scan::letter);
        const std::string_view value = scan::trim(line);
        if (scan::is(tag, "p")) {
            next_row_ = {};
            for_each_position(
                value, [&](const Position& corner, std::string_view) { next_row_ = corner; });
        } else if (scan::is(tag, "r") || scan::is(tag, "rule")) {
            scan::take_while(line, [](char c) { return scan::one_of(c, ":= \t"); });
            rule_ = scan::trim(line);
        } else if (scan::is(tag, "n")) {
            if (value.empty()) {
                rule_ = value; // Life 1.05's "normal rules".
            } else {
                comments_.add(document_, line, "Name: ");
            }
        } else if (scan::is(tag, "d") || scan::is(tag, "c") || tag.empty()) {
            comments_.add(document_, line);
        } else if (!scan::is(tag, "life")) {
            comments_.add(document_, {tag.data(), tag.size() + line.size()});
        }
    }

    void read_row(std::string_view row) {
        for (std::size_t x = 0; x < row.size(); ++x) {
            if (scan::one_of(row[x], "*OoXx")) {
                document_.at(row, [&] { cells_.add({next_row_.x + x, next_row_.y}); });
            } else if (row[x] != '.') {
                document_.fail_unexpected(row.substr(x), "in a row of cells, which takes . and *");
            }
        }
        next_row_.y += 1;
    }

    const Document& document_;
    FarCells cells_;
    bool y_first_;
    Position next_row_;
    std::optional<std::string_view> rule_;
    Comments comments_;
    std::int64_t count_ = 0;
    std::int64_t negatives_ = 0;
    Position first_;
    bool first_is_largest_ = true;
    std::string_view end_mark_;
};

/// For a header such as `x,y` or `row col`: whether y comes first.
std::optional<bool> header_puts_y_first(std::string_view line) {
    const auto take_name = [&] {
        scan::take_while(line, [](char c) { return scan::one_of(c, " \t,;\"'("); });
        return names_y(scan::take_while(line, scan::letter));
    };
    const auto first = take_name();
    const auto second = take_name();
    const bool is_header =
        first && second && first != second && line.find_first_not_of(" \t,;\"')") == scan::npos;
    return is_header ? first : std::nullopt;
}

bool is_list_comment(std::string_view line) {
    const std::string_view field = line.substr(0, line.find_first_of(" ,;\t"));
    const bool is_spreadsheet_error = field == "#N/A" || (field.size() > 3 && field.ends_with('!'));
    return (scan::one_of(scan::first(line), "#!%") && !is_spreadsheet_error) ||
           line.starts_with("//");
}

/// Whether `line` is a number and a slip for one, as in `NaN,1`, and no title such as `Board 1`.
bool is_spoiled_pair(std::string_view line) {
    const std::size_t mark = line.find_first_of(",;\t");
    const std::size_t gap = mark != scan::npos ? mark : line.find(' ');
    return gap != scan::npos && scan::whole_number(unquoted(line.substr(gap + 1))) &&
           (mark != scan::npos || (gap > 1 && !is_word(line.substr(0, gap))));
}

LineClassifier list_classifier(std::string_view text) {
    // A pair is a size only if a count follows it.
    const char* count_line = text.data();
    for (int lines = 0; lines < 2 && !text.empty();) {
        const std::string_view line = scan::trim(scan::take_line(text));
        lines += scan::digit(scan::first(line)) ? 1 : 0;
        count_line = scan::all_digits(line) ? line.data() : count_line;
    }
    return [count_line, calls = std::uint64_t{0}](std::string_view line, bool below_row) mutable {
        check_limits_at(++calls);
        line = scan::trim(line);
        if (line.find_first_not_of(",;") == scan::npos || is_list_comment(line)) {
            return is_list_comment(line) ? LineKind::comment : LineKind::blank;
        }
        if (line.data() >= count_line && !for_each_pair(line, [](const NumberPair&) {})) {
            return header_puts_y_first(line) ? LineKind::caption : LineKind::row;
        }
        if (below_row ? scan::all_digits(line) : could_be_size(line)) {
            return below_row ? LineKind::numbers_or_row : LineKind::numbers;
        }
        const auto letters = std::ranges::count_if(
            line, [](char c) { return scan::letter(c) && !scan::one_of(c, "oOxXlI"); });
        const bool is_text =
            letters >= 2 && !is_spoiled_pair(line) && !scan::one_of(line[0], "+-([0123456789");
        return is_text || header_puts_y_first(line) ? LineKind::caption : LineKind::row;
    };
}

void note_unread_size(const Document& document, const Passage& passage) {
    for (const std::string_view key : {"\"size\"", "\"width\"", "\"rows\""}) {
        if (scan::mentions(document.text(), key)) {
            document.note(passage.text, fmt::format("only the cells are read, not the {} beside "
                                                    "them; `set_grid` sets one",
                                                    key));
            return;
        }
    }
}

Loaded read_framed_list(const Document& document, const Passage& passage) {
    const std::string_view text = passage.text;
    const Frame frame(document, text, list_classifier(text));
    LifeReader reader(document, header_puts_y_first(frame.header()).value_or(false));
    std::optional<std::string_view> first_row;
    frame.for_each_line([&](std::string_view line, LineKind kind) {
        if (kind == LineKind::row || kind == LineKind::comment) {
            first_row = kind == LineKind::row && !first_row ? line : first_row;
            if (kind == LineKind::row && line.starts_with('#')) {
                document.fail_unexpected(line, "where a position should be");
            }
            reader.read_line(scan::trim(line));
        }
    });
    if (!first_row && !frame.header().empty()) {
        document.fail(text, "there is no position here, only text");
    }
    frame.check_count(reader.count());
    if (first_row && !document.options().format) {
        reader.refuse_doubtful_cells(*first_row,
                                     frame.has_size() || header_puts_y_first(frame.header()));
        document.note(*first_row, "read the pairs of numbers as the x and y of live cells");
    }
    frame.note_framing();
    return std::move(reader).finish(passage);
}

} // namespace

void find_bare_life(std::string_view text, int states, const PassageVisitor& visit) {
    const LineClassifier kind_of = list_classifier(text);
    PairTally tally;
    std::string_view first_row;
    std::int64_t others = 0;
    std::int64_t captions = 0;
    bool is_life106 = true;
    for (std::string_view rest = text;
         !rest.empty() &&
         others + captions <= std::int64_t{most_prose_lines} + (tally.pairs / 2);) {
        const std::string_view line = scan::take_line(rest);
        const LineKind kind = kind_of(line, tally.pairs > 0);
        if (const std::string_view corner = scan::trim_left(line);
            corner.starts_with("#P ") && others + captions == 0 &&
            tally_pairs(corner.substr(2)).pairs == 1) {
            visit({Format::life105, text, text.substr(0, 0)});
            return;
        }
        if (kind != LineKind::blank && (line.starts_with(',') || line.starts_with("\"\""))) {
            return; // The empty corner of a table with row numbers.
        }
        if (kind == LineKind::row) {
            first_row = first_row.empty() ? line : first_row;
            others += for_each_pair(line, [&](const NumberPair& pair) { tally.add(pair); }) ? 1 : 0;
        } else if (kind == LineKind::caption) {
            ++captions;
            tally.is_labelled = tally.is_labelled || header_puts_y_first(line);
        }
        is_life106 = is_life106 &&
                     (kind == LineKind::comment ||
                      (kind != LineKind::caption && line.find_first_of(",;([{=") == scan::npos));
    }
    const std::vector<std::int64_t> size = numbers_on(first_row);
    const bool is_sized_matrix = tally.odd_values == 2 && size.size() == 2 &&
                                 std::ranges::min(size) == 2 &&
                                 std::ranges::max(size) == tally.pairs - 1;
    if (tally.must_be_positions(states) && tally.pairs > 2 * others && !is_sized_matrix) {
        find_frames(text, is_life106 ? Format::life106 : Format::positions, kind_of,
                    /*by_gaps=*/false, visit);
    }
}

Loaded read_life(const Document& document, const Passage& passage) {
    std::string_view text = scan::trim_left(passage.text);
    LifeReader reader(document, /*y_first=*/false);
    if (passage.other_format) { // A list in brackets.
        reader.read_pairs(text);
        if (!document.options().format) {
            document.note(text, "read the pairs of numbers as the x and y of live cells");
        }
        note_unread_size(document, passage);
    } else if (passage.format == Format::life105 || scan::begins(text, "#life")) {
        while (!(text = scan::trim_left(text)).empty()) {
            reader.read_line(scan::trim_right(scan::take_line(text)));
        }
    } else {
        return read_framed_list(document, passage);
    }
    return std::move(reader).finish(passage);
}

} // namespace vivace::detail
