#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/topology.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"
#include "pattern/fold.hpp"

namespace vivace::detail {
namespace {

class MacrocellWriter {
public:
    explicit MacrocellWriter(Sink& sink) : sink_(sink) {}

    void write(const Pattern& pattern) && {
        const Level level = root_level(pattern);
        const Rect square = macrocell_root_square(pattern.grid(), level);
        text_ = std::string(own_macrocell_header) + "#R " +
                to_string(pattern.rule(), pattern.grid()) + "\n";
        if (pattern.generation() != 0) {
            text_ += "#G " + pattern.generation().to_string() + "\n";
        }
        constexpr std::size_t longest_comment = 9000; // Golly's lines are shorter here.
        for (const std::string& comment : comment_lines(pattern.comments(), longest_comment)) {
            text_ += comment.empty() ? "#C\n" : "#C " + comment + "\n";
        }
        write_cells(PatternAccess::cells(pattern), square, level);
        sink_.write(text_);
    }

private:
    /// The line numbers of squares that have been written. Writing one again does no harm, so it
    /// forgets them all now and then, and saving a checkpoint takes little memory.
    template <class Key>
    struct Written {
        Numbering<Key> distinct{};
        std::vector<NodeId> lines{0};
        std::size_t most = (std::size_t{1} << 18U) - 1;

        template <class Write>
        NodeId line_of(const Key& key, const Write& write_new) {
            if (lines.size() == most) {
                *this = {.most = most};
            }
            const std::uint32_t number = distinct.number(key);
            if (number == lines.size()) {
                lines.push_back(write_new());
            }
            return lines[number];
        }
    };

    static Level root_level(const Pattern& pattern) {
        const Rect centre = macrocell_root_square(pattern.grid(), leaf_level);
        const Rect box = hull_of(centre, pattern.bounds().value_or(centre));
        Level level = level_to_cover(box);
        Rect square = macrocell_root_square(pattern.grid(), level);
        while (hull_of(square, box) != square) {
            square = macrocell_root_square(pattern.grid(), ++level);
        }
        if (level > deepest_macrocell_level) {
            throw Error(fmt::format("the pattern lies too far out for a macrocell file, which has "
                                    "at most {} levels; move it nearer the origin",
                                    deepest_macrocell_level));
        }
        return level;
    }

    void write_cells(const Cells& cells, const Rect& square, Level level) {
        if (constexpr Level deepest_in_int64 = 60; cells.is_tree() || level > deepest_in_int64) {
            cells.tree().name_window(
                square.x, square.y, level, [&](const Leaf& leaf) { return write_leaf(leaf); },
                [&](const Quad& lines, Level at) { return write_node(at, lines); });
        } else if (!cells.empty()) {
            // A tree made from it would take as much memory again.
            pictures_.most = nodes_.most = (std::size_t{1} << 16U) - 1;
            const Rect area = cells.extent();
            write_part(*cells.share_bitmap(area), (square.x - area.x).to_int64(),
                       (square.y - area.y).to_int64(), level);
        }
    }

    /// The square of `level` whose corner is at (x, y) on `bitmap`.
    NodeId write_part(const Bitmap& bitmap, std::int64_t x, std::int64_t y, Level level) {
        const std::int64_t half = std::int64_t{1} << (level - 1);
        if (x >= bitmap.width() || y >= bitmap.height() || std::min(x, y) + (2 * half) <= 0) {
            return 0;
        }
        if (level == leaf_level) {
            Leaf leaf{};
            for (auto row = std::max<std::int64_t>(y, 0);
                 row < std::min(y + leaf_side, bitmap.height()); ++row) {
                leaf[row - y] = static_cast<std::uint32_t>(word_at(bitmap.row(row), x));
            }
            return is_empty(leaf) ? 0 : write_leaf(leaf);
        }
        Quad lines{};
        for (std::int64_t q = 0; q < 4; ++q) {
            lines[q] = write_part(bitmap, x + (q % 2 * half), y + (q / 2 * half), level - 1);
        }
        return write_node(level, lines);
    }

    NodeId end_line() {
        constexpr std::size_t bytes_per_write = 1 << 16;
        if (static_cast<std::size_t>(last_line_) + 1 == most_squares) {
            throw Error("the pattern needs more than 2^30 lines as macrocell; save it as PBM");
        }
        text_ += '\n';
        if (text_.size() >= bytes_per_write) {
            sink_.write(text_);
            text_.clear();
        }
        return ++last_line_;
    }

    NodeId write_node(Level level, const Quad& lines) {
        return nodes_.line_of(lines, [&] {
            text_ += fmt::format("{} {} {} {} {}", level, lines[0], lines[1], lines[2], lines[3]);
            return end_line();
        });
    }

    /// `cells` has a byte for each row.
    NodeId write_picture(Word cells) {
        for (; cells != 0; cells >>= macrocell_picture_side) {
            for (Word row = cells & low_bits(macrocell_picture_side); row != 0; row >>= 1U) {
                text_ += (row & 1U) != 0 ? '*' : '.';
            }
            text_ += '$';
        }
        return end_line();
    }

    NodeId write_leaf(const Leaf& leaf) {
        constexpr unsigned side = macrocell_picture_side;
        Quad blocks{};
        for (unsigned block = 0; block < 4; ++block) {
            Quad pictures{};
            for (unsigned q = 0; q < 4; ++q) {
                const unsigned left = side * ((2 * (block % 2)) + (q % 2));
                const unsigned top = side * ((2 * (block / 2)) + (q / 2));
                Word cells = 0;
                for (unsigned y = 0; y < side; ++y) {
                    cells |= ((leaf[top + y] >> left) & low_bits(side)) << (side * y);
                }
                pictures[q] = pictures_.line_of(cells, [&] { return write_picture(cells); });
            }
            blocks[block] = write_node(leaf_level - 1, pictures);
        }
        return write_node(leaf_level, blocks);
    }

    Sink& sink_;
    std::string text_;
    NodeId last_line_ = 0;
    Written<Word> pictures_;
    Written<Quad> nodes_;
};

} // namespace

void write_macrocell(const Pattern& pattern, Sink& sink) {
    MacrocellWriter(sink).write(pattern);
}

} // namespace vivace::detail
