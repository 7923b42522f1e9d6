/// The formats that spell out every cell, row by row: JSON, CSV, plaintext and PBM.

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "format/pbm/pbm.hpp"
#include "format/writers.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

using RowVisitor = std::function<void(std::span<const Word> row)>;

/// Visits every row of `frame`, dead ones too, and holds one at a time.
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

struct TextStyle {
    /// For a dead and a live cell.
    std::string_view symbols;
    bool commas = false;
    std::string_view before_row;
    std::string_view after_row;
    std::string_view between_rows;
};

void write_text_rows(const Pattern& pattern, const TextStyle& style, Sink& sink) {
    const Rect frame = frame_of(pattern);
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

} // namespace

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

void write_json(const Pattern& pattern, Sink& sink) {
    sink.write("[");
    write_text_rows(pattern, {"01", true, "[", "]", ","}, sink);
    sink.write("]\n");
}

void write_csv(const Pattern& pattern, Sink& sink) {
    write_text_rows(pattern, {"01", true, "", "\n", ""}, sink);
}

void write_picture(const Pattern& pattern, Sink& sink) {
    for (const std::string& line : comment_lines(pattern.comments())) {
        sink.write((line.starts_with(' ') ? "! " : "!") + line + "\n");
    }
    const Rect frame = frame_of(pattern);
    if (frame.width == 0 || frame.height == 0) {
        sink.write(".\n"); // An empty file would be taken for a failed one.
    } else {
        write_text_rows(pattern, {".O", false, "", "\n", ""}, sink);
    }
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
    std::string bytes(pbm_row_bytes(grid.width()), '\0');
    for_each_row(pattern, frame, [&](std::span<const Word> row) {
        pack_pbm_row(row, bytes);
        sink.write(bytes);
    });
}

} // namespace vivace::detail
