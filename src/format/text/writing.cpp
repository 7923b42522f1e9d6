#include "format/text/writing.hpp"

#include <utility>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

void for_each_row(const Pattern& pattern, const Rect& frame, const RowVisitor& visit) {
    std::vector<Word> row(words_for(frame.width.to_int64()));
    std::int64_t current = 0;
    const auto finish_rows_above = [&](std::int64_t y) {
        for (; current < y; ++current) {
            visit(row);
            std::ranges::fill(row, 0);
        }
    };
    PatternAccess::cells(pattern).for_each_span(
        frame, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
            finish_rows_above(y);
            // A span may reach past the frame, though only with dead cells.
            const std::size_t start = std::min(words_for(x), row.size());
            std::ranges::copy(words.first(std::min(words.size(), row.size() - start)),
                              std::span(row).subspan(start).begin());
        });
    finish_rows_above(frame.height.to_int64());
}

void write_text_rows(const Pattern& pattern, const Rect& frame, const TextStyle& style,
                     Sink& sink) {
    const std::int64_t width = frame.width.to_int64();
    OutputBuffer buffer(sink);
    bool first_row = true;
    for_each_row(pattern, frame, [&](std::span<const Word> row) {
        buffer.add(std::exchange(first_row, false) ? "" : style.between_rows);
        buffer.add(style.before_row);
        std::int64_t left = width;
        for (Word word : row) {
            char* out = buffer.room();
            for (std::int64_t bit = std::min(left, word_bits); bit > 0; --bit, word >>= 1U) {
                out[0] = style.symbols[word & 1U];
                out[1] = ',';
                out += --left > 0 && style.commas ? 2 : 1;
            }
            buffer.keep(out);
        }
        buffer.add(style.after_row);
    });
    buffer.flush();
}

Rect frame_of(const Pattern& pattern) {
    const Grid& grid = pattern.grid();
    Rect frame = grid.is_board() ? Rect() : pattern.bounds().value_or(Rect());
    if (grid.has_width()) {
        frame.x = 0;
        frame.width = grid.width();
    }
    if (grid.has_height()) {
        frame.y = 0;
        frame.height = grid.height();
    }
    return frame;
}

std::vector<std::string> comment_lines(const std::vector<std::string>& comments,
                                       std::size_t longest) {
    std::vector<std::string> lines;
    for (std::string_view comment : comments) {
        do {
            std::string_view line = scan::trim_right(scan::take_line(comment));
            std::string safe;
            while (!line.empty()) {
                safe += printable(scan::take(line, line.find('\t')));
                safe += scan::take(line, 1);
            }
            // A checkpoint's mark must stay whole, however long its generation.
            const bool may_break = !safe.starts_with("vivace-checkpoint ");
            std::string_view rest = safe;
            do {
                std::size_t end = may_break ? std::min(longest, rest.size()) : rest.size();
                while (end < rest.size() && utf8_length(rest.substr(end)) == 0) {
                    --end;
                }
                lines.emplace_back(scan::take(rest, end));
            } while (!rest.empty());
        } while (!comment.empty());
    }
    return lines;
}

} // namespace vivace::detail
