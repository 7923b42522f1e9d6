#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <functional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/body.hpp"
#include "format/text/golly.hpp"
#include "format/text/writing.hpp"

namespace vivace::detail {
namespace {

constexpr std::ptrdiff_t rle_line_width = 70;
constexpr std::size_t most_int64_digits = 20;

/// A count below 100 as RLE writes it, so that the common runs need no branch on their length.
struct ShortCount {
    std::array<char, 2> digits{};
    std::uint16_t size = 0;
};

constexpr std::array<ShortCount, 100> short_counts = [] {
    std::array<ShortCount, 100> counts{};
    const auto digit = [](std::size_t value) { return static_cast<char>('0' + value); };
    for (std::size_t count = 2; count < counts.size(); ++count) {
        counts[count] = count < 10 ? ShortCount{{digit(count), 0}, 1}
                                   : ShortCount{{digit(count / 10), digit(count % 10)}, 2};
    }
    return counts;
}();

/// Stores one item, on a new line if it would overrun this one, which has `room` characters left.
inline char* store_rle_item(char* out, std::ptrdiff_t& room, std::int64_t count, char tag,
                            char prefix = 0) {
    char* end = out;
    if (count < std::ssize(short_counts)) [[likely]] {
        const ShortCount& text = short_counts[static_cast<std::size_t>(count)];
        std::memcpy(out, text.digits.data(), text.digits.size());
        end += text.size;
    } else {
        end = std::to_chars(out, out + most_int64_digits, count).ptr;
    }
    if (prefix != 0) {
        *end++ = prefix;
    }
    *end++ = tag;
    room -= end - out;
    if (room < 0) [[unlikely]] {
        room = rle_line_width - (end - out);
        std::memmove(out + 1, out, most_int64_digits + 2);
        *out = '\n';
        ++end;
    }
    return end;
}

/// Turns words of cells, in reading order, into runs. A run ends wherever a cell differs from the
/// one to its left, and one XOR finds all those places in a word.
class RleEncoder {
public:
    explicit RleEncoder(Sink& sink) : buffer_(sink) {}

    void add(std::int64_t x, std::int64_t y, std::span<const Word> words) {
        if (y != y_ || x != next_x_) {
            end_live_run();
        }
        for (const Word word : words) {
            if (word != 0 && y != y_) {
                add_item(y - y_, '$');
                y_ = y;
                run_start_ = 0;
            }
            add_word(x, word);
            x += word_bits;
        }
        next_x_ = x;
    }

    /// In place of `add`, under a rule with more than two states.
    void add_run(std::int64_t x, std::int64_t y, std::int64_t length, int state) {
        if (y != y_) {
            add_item(y - std::exchange(y_, y), '$');
            next_x_ = 0;
        }
        if (x > next_x_) {
            add_item(x - next_x_, '.');
        }
        const int prefix = (state - 1) / states_per_prefix;
        add_item(length, static_cast<char>('A' + ((state - 1) % states_per_prefix)),
                 static_cast<char>(prefix == 0 ? 0 : 'p' + prefix - 1));
        next_x_ = x + length;
    }

    void finish() {
        end_live_run();
        add_item(1, '!');
        buffer_.add("\n");
        buffer_.flush();
    }

private:
    void add_word(std::int64_t x, Word word) {
        Word changes = word ^ ((word << 1U) | (alive_ ? 1U : 0U));
        if (changes == 0) {
            return;
        }
        char tag = alive_ ? 'o' : 'b';
        if (x == 0 && (word & 1U) != 0) { // A row that starts alive has no dead run before.
            changes &= changes - 1;
            tag = 'o';
        }
        // Copies, which the compiler can keep in registers while characters are stored.
        char* out = buffer_.room();
        std::ptrdiff_t room = room_;
        std::int64_t start = run_start_;
        for (; changes != 0; changes &= changes - 1) {
            const std::int64_t end = x + std::countr_zero(changes);
            out = store_rle_item(out, room, end - start, tag);
            tag ^= 'b' ^ 'o';
            start = end;
        }
        buffer_.keep(out);
        room_ = room;
        run_start_ = start;
        alive_ = tag == 'o';
    }

    void end_live_run() {
        if (alive_) {
            add_item(next_x_ - run_start_, 'o');
            run_start_ = next_x_;
            alive_ = false;
        }
    }

    void add_item(std::int64_t count, char tag, char prefix = 0) {
        buffer_.keep(store_rle_item(buffer_.room(), room_, count, tag, prefix));
    }

    OutputBuffer buffer_;
    std::ptrdiff_t room_ = rle_line_width;
    std::int64_t y_ = 0;
    std::int64_t next_x_ = 0; // Just past the last word or run given.
    std::int64_t run_start_ = 0;
    bool alive_ = false;
};

std::string rle_comment(std::string_view line) {
    for (const auto& [label, marker] : {std::pair("Name: ", 'N'), std::pair("Author: ", 'O')}) {
        if (line.starts_with(label) && !scan::trim(line.substr(std::strlen(label))).empty()) {
            return fmt::format("#{} {}\n", marker, line.substr(std::strlen(label)));
        }
    }
    return fmt::format("#C{}{}\n", line.empty() ? "" : " ", line);
}

} // namespace

void write_rle(const Pattern& pattern, Sink& sink) {
    const std::optional<Rect> bounds = pattern.bounds();
    const Rect box = bounds.value_or(Rect());
    const Point origin = golly_origin(pattern.grid());
    std::string extension;
    if (bounds && (box.x != 0 || box.y != 0 || !pattern.grid().is_unbounded())) {
        extension += fmt::format(" Pos={},{}", (box.x - origin.x).to_string(),
                                 (box.y - origin.y).to_string());
    }
    if (pattern.generation() != 0) {
        extension += " Gen=" + pattern.generation().to_string();
    }
    if (!extension.empty()) {
        sink.write("#CXRLE" + extension + "\n"); // Golly heeds it only above all other comments.
    }
    for (const std::string& line : comment_lines(pattern.comments())) {
        sink.write(rle_comment(line));
    }
    sink.write(fmt::format("x = {}, y = {}, rule = {}\n", box.width.to_string(),
                           box.height.to_string(), to_string(pattern.rule(), pattern.grid())));
    RleEncoder encoder(sink);
    if (const Cells& cells = PatternAccess::cells(pattern); pattern.states() > 2) {
        for_each_state_run(cells, box, std::bind_front(&RleEncoder::add_run, &encoder));
    } else {
        cells.for_each_span(box, std::bind_front(&RleEncoder::add, &encoder));
    }
    encoder.finish();
    sink.write(rule_text_to_carry(pattern.rule()));
}

std::optional<std::string> golly_caveat(const Pattern& pattern) {
    const Rect box = pattern.bounds().value_or(Rect());
    const Point origin = golly_origin(pattern.grid());
    const auto fits = [](const Integer& start, const Integer& length) {
        return start >= INT32_MIN && start + length - 1 <= INT32_MAX;
    };
    if (fits(box.x - origin.x, box.width) && fits(box.y - origin.y, box.height)) {
        return std::nullopt;
    }
    return "Golly reads an RLE's position as 32 bits, so it would misplace this pattern; mc holds "
           "the position for it too";
}

} // namespace vivace::detail
