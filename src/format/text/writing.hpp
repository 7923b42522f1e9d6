/// What the writers share.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/pattern.hpp>

#include "core/work.hpp"
#include "format/bytes/sink.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

inline bool has_no_cells(const Grid& grid) {
    return (grid.has_width() && grid.width() == 0) || (grid.has_height() && grid.height() == 0);
}

/// What the formats that spell out every cell cover: the grid where that is bounded, and the live
/// cells where it is not.
Rect frame_of(const Pattern& pattern);

/// Visits every row of `frame`, dead ones too, and holds one at a time.
using RowVisitor = std::function<void(std::span<const Word> row)>;
void for_each_row(const Cells& cells, const Rect& frame, const RowVisitor& visit);

struct TextStyle {
    /// For a dead and a live cell. More states are written as numbers, or with no commas as bytes.
    std::string_view symbols;
    bool commas = false;
    std::string_view before_row{};
    std::string_view after_row{};
    std::string_view between_rows{};
};

void write_text_rows(const Cells& cells, const Rect& frame, const TextStyle& style, Sink& sink);

/// The rule file of a rule that is not built in, with a final line end; else nothing.
std::string rule_text_to_carry(const Rule& rule);

/// Comments as single lines that can neither break out of their marker nor steer a terminal.
/// Golly cuts a line at 20,000 bytes and reads the rest as cells, so longer ones are broken.
std::vector<std::string> comment_lines(const std::vector<std::string>& comments,
                                       std::size_t longest = 19'000);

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
        check_limits();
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
