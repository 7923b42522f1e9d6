/// Life 1.05 (blocks of pictures) and Life 1.06 (a cell to a line). As in Golly, one reader takes
/// both, so a file with the other one's header is still read.

#include <bit>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/text/golly.hpp"

namespace vivace::detail {
namespace {

using NumberPair = std::pair<std::string_view, std::string_view>;

std::optional<NumberPair> split_number_pair(std::string_view line) {
    const std::string_view x = scan::take_word(line);
    const std::string_view y = scan::take_word(line);
    if (scan::whole_number(x) && scan::whole_number(y) && scan::trim_left(line).empty()) {
        return NumberPair(x, y);
    }
    return std::nullopt;
}

class LifeReader {
public:
    explicit LifeReader(const Document& document)
        : document_(document), builder_(document.options().memory) {}

    void read_line(std::string_view line) {
        if (scan::take_char(line, '#')) {
            read_directive(line);
        } else if (scan::one_of(line[0], "+-0123456789")) {
            const Point cell = read_point(line);
            builder_.add_word(cell.x, cell.y, 1);
        } else {
            read_row(line);
        }
    }

    Pattern finish(std::string_view where) && {
        const StatedRule stated = read_stated_rule(document_, rule_);
        const Point origin = golly_origin(stated.grid);
        const auto [x, y] = anchor_.value_or(std::pair<Integer, Integer>());
        const Cells cells = std::move(builder_).build().translated(x + origin.x, y + origin.y);
        Pattern pattern = make_pattern(document_, where, stated, cells);
        pattern.set_comments(std::move(comments_));
        return pattern;
    }

private:
    void read_directive(std::string_view line) {
        const std::string_view tag = scan::take_while(line, scan::letter);
        const std::string_view value = scan::trim(line);
        if (scan::is(tag, "p")) {
            next_row_ = value.empty() ? from_anchor(0, 0, line) : read_point(value);
        } else if (scan::is(tag, "r") || scan::is(tag, "rule")) {
            rule_ = value;
        } else if (scan::is(tag, "n")) {
            rule_ = {};
            if (!value.empty()) {
                document_.add_comment(comments_, line, "Name: ");
            }
        } else if (scan::is(tag, "d") || scan::is(tag, "c") || tag.empty()) {
            document_.add_comment(comments_, line);
        }
    }

    Point read_point(std::string_view text) {
        const auto pair = split_number_pair(text);
        if (!pair) {
            document_.fail(text,
                           fmt::format("{} is no position; it takes two whole numbers, x and y",
                                       quoted_excerpt(text)));
        }
        return from_anchor(read_coordinate(pair->first), read_coordinate(pair->second), text);
    }

    /// Cells are gathered relative to the first point, so that a pattern may lie at any distance.
    Point from_anchor(const Integer& x, const Integer& y, std::string_view where) {
        if (!anchor_) {
            anchor_.emplace(x, y);
        }
        const Integer dx = x - anchor_->first;
        const Integer dy = y - anchor_->second;
        constexpr std::uint64_t most_bits = 61;
        if (dx.bit_width() > most_bits || dy.bit_width() > most_bits) {
            document_.fail(where,
                           "the pattern is over 2^61 cells across, which only macrocell can hold");
        }
        return {dx.to_int64(), dy.to_int64()};
    }

    Integer read_coordinate(std::string_view text) const {
        if (const auto small = scan::to_int64(text)) {
            return *small;
        }
        scan::take_char(text, '+');
        return document_.at(text, [&] { return Integer::parse(text); });
    }

    void read_row(std::string_view row) {
        if (!next_row_) {
            next_row_ = from_anchor(0, 0, row);
        }
        for (std::int64_t x = next_row_->x; !row.empty(); ++x, row.remove_prefix(1)) {
            if (scan::one_of(row[0], "*OoXx")) {
                builder_.add_word(x, next_row_->y, 1);
            } else if (row[0] != '.') {
                document_.fail_unexpected(row, "in a row of cells, which takes . and *");
            }
        }
        ++next_row_->y;
    }

    const Document& document_;
    CellsBuilder builder_;
    std::optional<std::pair<Integer, Integer>> anchor_;
    std::optional<Point> next_row_;
    std::string_view rule_;
    std::vector<std::string> comments_;
};

} // namespace

void find_bare_life(std::string_view text, const PassageVisitor& visit) {
    // Pairs of numbers could also be a narrow matrix. One odd value is more likely a typo in that.
    std::size_t pairs = 0;
    std::size_t odd_values = 0;
    for (std::string_view rest = text; !(rest = scan::trim_left(rest)).empty();) {
        const std::string_view line = scan::take_line(rest);
        if (line.starts_with("#P ") && split_number_pair(line.substr(2))) {
            visit({Format::life105, text, text.substr(0, 0)});
            return;
        }
        if (line[0] == '#') {
            continue;
        }
        const auto pair = split_number_pair(line);
        if (!pair) {
            return;
        }
        ++pairs;
        for (const std::string_view value : {pair->first, pair->second}) {
            if (value.size() > 1 && value[0] == '0') {
                return; // Cells run together, as in `01 10`.
            }
            odd_values += value == "0" || value == "1" ? 0 : 1;
        }
    }
    if (pairs >= 3 && odd_values >= 2) {
        visit({Format::life106, text, text.substr(0, 0)});
    }
}

Pattern read_life(const Document& document, const Passage& passage) {
    const std::string_view start = scan::trim_left(passage.text);
    if (passage.format == Format::life106 && !scan::begins(start, "#life") &&
        !document.options().format) {
        document.note(start, "read the pairs of numbers as the x and y of live cells (Life 1.06)");
    }
    LifeReader reader(document);
    for (std::string_view rest = start; !(rest = scan::trim_left(rest)).empty();) {
        reader.read_line(scan::trim_right(scan::take_line(rest)));
    }
    return std::move(reader).finish(start);
}

void write_life106(const Pattern& pattern, Sink& sink) {
    sink.write("#Life 1.06\n");
    const Rect box = pattern.bounds().value_or(Rect());
    PatternAccess::cells(pattern).for_each_span(
        box, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
            const std::string line_end = " " + (box.y + y).to_string() + "\n";
            for (Word word : words) {
                for (; word != 0; word &= word - 1) {
                    sink.write((box.x + (x + std::countr_zero(word))).to_string() + line_end);
                }
                x += word_bits;
            }
        });
}

} // namespace vivace::detail
