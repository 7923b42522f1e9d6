#include "format/text/writing.hpp"

#include <utility>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/mark.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

namespace {

void write_state_rows(const Cells& cells, const Rect& frame, const TextStyle& style, Sink& sink) {
    const std::int64_t width = frame.width.to_int64();
    OutputBuffer buffer(sink);
    Point next;
    const auto add_cell = [&](int state) {
        buffer.add(next.x > 0 || next.y == 0 ? "" : style.between_rows);
        buffer.add(next.x == 0 ? style.before_row : style.commas ? "," : "");
        buffer.add(style.commas ? std::to_string(state) : std::string(1, static_cast<char>(state)));
        if (++next.x == width) {
            buffer.add(style.after_row);
            next = {0, next.y + 1};
        }
    };
    const auto skip_to = [&](Point place) {
        while (next != place) {
            add_cell(0);
        }
    };
    for_each_state_run(cells, frame,
                       [&](std::int64_t x, std::int64_t y, std::int64_t length, int state) {
                           for (skip_to({x, y}); length > 0; --length) {
                               add_cell(state);
                           }
                       });
    skip_to({0, frame.height.to_int64()});
    buffer.flush();
}

} // namespace

void for_each_row(const Cells& cells, const Rect& frame, const RowVisitor& visit) {
    const std::size_t row_words = words_for(frame.width.to_int64());
    std::vector<Word> row; // Made only if needed, for one row can be the whole of a large board.
    const auto make_row = [&] {
        if (row.size() != row_words) {
            check_process_memory("this job, with a row to write,", row_words * sizeof(Word));
            row.resize(row_words);
        }
    };
    std::int64_t current = 0;
    const auto finish_rows_above = [&](std::int64_t y) {
        for (; current < y; ++current) {
            make_row();
            visit(row);
            std::ranges::fill(row, 0);
        }
    };
    cells.for_each_span(frame, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
        finish_rows_above(y);
        if (x == 0 && words.size() >= row_words) {
            visit(words.first(row_words));
            ++current;
            return;
        }
        make_row();
        // A span may reach past the frame, though only with dead cells.
        const std::size_t start = std::min(words_for(x), row.size());
        std::ranges::copy(words.first(std::min(words.size(), row.size() - start)),
                          std::span(row).subspan(start).begin());
    });
    finish_rows_above(frame.height.to_int64());
}

void write_text_rows(const Cells& cells, const Rect& frame, const TextStyle& style, Sink& sink) {
    if (cells.has_states()) {
        write_state_rows(cells, frame, style, sink);
        return;
    }
    const std::int64_t width = frame.width.to_int64();
    OutputBuffer buffer(sink);
    bool first_row = true;
    for_each_row(cells, frame, [&](std::span<const Word> row) {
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
                const std::string_view piece =
                    scan::take(line, std::max<std::size_t>(utf8_length(line), 1));
                // A letter of some other encoding is passed on as it came.
                const bool is_kept = piece == "\t" || (piece.size() == 1 && piece >= "\xa0");
                safe += is_kept ? std::string(piece) : printable(piece);
            }
            // A checkpoint's mark must stay whole, however long its generation.
            const bool may_break = !safe.starts_with(mark_prefix);
            std::string_view rest = safe;
            do {
                std::size_t end = may_break ? std::min(longest, rest.size()) : rest.size();
                for (int back = 0;
                     back < 3 && end < rest.size() && utf8_length(rest.substr(end)) == 0; ++back) {
                    --end;
                }
                lines.emplace_back(scan::take(rest, end));
            } while (!rest.empty());
        } while (!comment.empty());
    }
    return lines;
}

std::string rule_text_to_carry(const Rule& rule) {
    const std::string definition = rule.definition();
    return definition == rule.to_string() ? "" : definition;
}

} // namespace vivace::detail
