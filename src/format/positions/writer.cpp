#include <bit>

#include "format/formats.hpp"
#include "format/text/remarks.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

void write_life106(const Pattern& pattern, Sink& sink) {
    sink.write("#Life 1.06\n");
    for (const std::string& remark : setting_remarks(pattern, {})) {
        sink.write("#D " + remark + "\n");
    }
    const Cells& cells = PatternAccess::cells(pattern);
    const Rect box = pattern.bounds().value_or(Rect());
    const Integer side = Integer::power_of_two(61); // The most that spans can count across.
    for (Integer top = box.y; top < box.y + box.height; top += side) {
        for (Integer left = box.x; left < box.x + box.width; left += side) {
            const bool is_whole = box.width <= side && box.height <= side;
            const Rect part = is_whole ? box : Rect{left, top, side, side};
            (is_whole ? cells : cells.cropped(part))
                .for_each_span(
                    part, [&](std::int64_t x, std::int64_t y, std::span<const Word> words) {
                        const std::string line_end = " " + (top + y).to_string() + "\n";
                        for (Word word : words) {
                            for (; word != 0; word &= word - 1) {
                                sink.write((left + (x + std::countr_zero(word))).to_string() +
                                           line_end);
                            }
                            x += word_bits;
                        }
                    });
        }
    }
    sink.write(rule_text_to_carry(pattern.rule()));
}

} // namespace vivace::detail
