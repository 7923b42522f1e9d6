/// The writers, and what they share. Each takes a pattern that `why_unwritable` has passed.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/pattern.hpp>

#include "format/streams.hpp"

namespace vivace::detail {

void write_rle(const Pattern& pattern, Sink& sink);
void write_life106(const Pattern& pattern, Sink& sink);
void write_picture(const Pattern& pattern, Sink& sink);
void write_json(const Pattern& pattern, Sink& sink);
void write_csv(const Pattern& pattern, Sink& sink);
void write_pbm(const Pattern& pattern, Sink& sink);

inline bool has_no_cells(const Grid& grid) {
    return (grid.has_width() && grid.width() == 0) || (grid.has_height() && grid.height() == 0);
}

/// What the formats that spell out every cell cover: the grid where that is bounded, and the live
/// cells where it is not.
Rect frame_of(const Pattern& pattern);

/// Comments as single lines that can neither break out of their marker nor steer a terminal.
std::vector<std::string> comment_lines(const std::vector<std::string>& comments);

/// Lets a writer's inner loop store characters through a plain pointer.
class OutputBuffer {
public:
    /// How much may be stored after each call of `room`.
    static constexpr std::size_t slack = 1024;

    explicit OutputBuffer(Sink& sink) : sink_(sink) {}

    /// Where to store the next characters.
    char* room() {
        if (size_ >= capacity) {
            flush();
        }
        return bytes_.data() + size_;
    }
    /// Keeps what was stored before `end`.
    void keep(const char* end) { size_ = static_cast<std::size_t>(end - bytes_.data()); }
    /// `text` is no longer than `slack`.
    void add(std::string_view text) {
        char* const start = room();
        keep(start + text.copy(start, slack));
    }

    void flush() {
        sink_.write({bytes_.data(), size_});
        size_ = 0;
    }

private:
    static constexpr std::size_t capacity = std::size_t{1} << 17U;

    Sink& sink_;
    std::string bytes_ = std::string(capacity + slack, '\0');
    std::size_t size_ = 0;
};

} // namespace vivace::detail
