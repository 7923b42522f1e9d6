#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/two_state.hpp"
#include "core/text/scan.hpp"
#include "core/topology.hpp"
#include "core/work.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/text/writing.hpp"
#include "pattern/cells.hpp"
#include "pattern/tree/fold.hpp"

namespace vivace::detail {
namespace {

class MacrocellWriter {
public:
    explicit MacrocellWriter(Sink& sink) : sink_(sink), buffer_(sink) {}

    void write(const Pattern& pattern) && {
        const Level level = root_level(pattern);
        const Rect square = macrocell_root_square(pattern.grid(), level);
        sink_.write(own_macrocell_header);
        const std::string rule_text = rule_text_to_carry(pattern.rule());
        for (std::string_view rest = rule_text; !rest.empty();) {
            sink_.write(fmt::format("#T {}\n", scan::take_line(rest)));
        }
        sink_.write("#R " + to_string(pattern.rule(), pattern.grid()) + "\n");
        has_pictures_ = TwoStateRule::takes(pattern.rule());
        states_.most = nodes_.most = macrocell_squares_remembered(pattern.states() > 2) - 1;
        if (pattern.generation() != 0) {
            sink_.write("#G " + pattern.generation().to_string() + "\n");
        }
        constexpr std::size_t longest_comment = 9000; // Golly's lines are shorter here.
        for (const std::string& comment : comment_lines(pattern.comments(), longest_comment)) {
            sink_.write(comment.empty() ? "#C\n" : "#C " + comment + "\n");
        }
        write_cells(PatternAccess::cells(pattern), square, level);
        buffer_.flush();
    }

private:
    /// The line numbers of squares that have been written. Writing one again does no harm, so it
    /// forgets them all now and then, and saving a checkpoint takes little memory.
    template <class Key>
    struct Written {
        Numbering<Key> distinct{};
        std::vector<NodeId> lines{0};
        std::size_t most = macrocell_squares_remembered(false) - 1;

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
        constexpr Level deepest_in_int64 = 60;
        if (level <= deepest_in_int64 && std::ranges::none_of(cells.planes(), &Cells::is_tree)) {
            write_bitmaps(cells, square, level);
        } else if (cells.has_states()) {
            write_trees(cells.planes(), square, level);
        } else {
            cells.tree().name_window(
                square.x, square.y, level,
                [&](const Leaf& leaf) { return write_leaves({&leaf, 1}); },
                [&](const Quad& lines, Level at) { return write_node(at, lines); });
        }
    }

    /// A tree made from them would take as much memory again.
    void write_bitmaps(const Cells& cells, const Rect& square, Level level) {
        if (cells.empty()) {
            return;
        }
        pictures_.most = nodes_.most = (std::size_t{1} << 16U) - 1;
        const Rect area = cells.extent();
        std::vector<std::shared_ptr<const Bitmap>> planes;
        for (const Cells& plane : cells.planes()) {
            planes.push_back(plane.share_bitmap(area));
        }
        write_part(planes, (square.x - area.x).to_int64(), (square.y - area.y).to_int64(), level);
    }

    /// The square of `level` whose corner is at (x, y) on the bitmaps.
    NodeId write_part(std::span<const std::shared_ptr<const Bitmap>> planes, std::int64_t x,
                      std::int64_t y, Level level) {
        const std::int64_t half = std::int64_t{1} << (level - 1);
        const std::int64_t height = planes[0]->height();
        if (x >= planes[0]->width() || y >= height || std::min(x, y) + (2 * half) <= 0) {
            return 0;
        }
        if (level == leaf_level) {
            std::vector<Leaf> leaves(planes.size());
            for (std::size_t plane = 0; plane < planes.size(); ++plane) {
                for (auto row = std::max<std::int64_t>(y, 0); row < std::min(y + leaf_side, height);
                     ++row) {
                    leaves[plane][row - y] =
                        static_cast<std::uint32_t>(word_at(planes[plane]->row(row), x));
                }
            }
            return write_leaves(leaves);
        }
        Quad lines{};
        for (std::int64_t q = 0; q < 4; ++q) {
            lines[q] = write_part(planes, x + (q % 2 * half), y + (q / 2 * half), level - 1);
        }
        return write_node(level, lines);
    }

    /// Folds the planes together: a square is named by the number of its list of ids.
    void write_trees(std::span<const Cells> planes, const Rect& square, Level level) {
        using Ids = std::array<NodeId, 8>;
        std::vector<Ids> lists{Ids{}};
        std::map<Ids, NodeId> numbers{{Ids{}, 0}};
        const auto number_of = [&](const Ids& ids) {
            const auto [entry, is_new] = numbers.emplace(ids, static_cast<NodeId>(lists.size()));
            if (is_new) {
                lists.push_back(ids);
            }
            return entry->second;
        };
        const auto store = std::make_shared<NodeStore>();
        Ids roots{};
        std::ranges::transform(planes, roots.begin(), [&](const Cells& plane) {
            return plane.tree().window(store, square.x, square.y, level).root;
        });
        const auto split = [&](NodeId number, Level) {
            Quad quarters{};
            for (std::size_t q = 0; q < quarters.size(); ++q) {
                Ids ids = lists[number];
                std::ranges::transform(ids, ids.begin(),
                                       [&](NodeId id) { return store->quarters(id)[q]; });
                quarters[q] = number_of(ids);
            }
            return quarters;
        };
        const auto of_leaf = [&](NodeId number) {
            std::vector<Leaf> leaves;
            for (const NodeId id : std::span(lists[number]).first(planes.size())) {
                leaves.push_back(store->leaf(id));
            }
            return write_leaves(leaves);
        };
        fold(number_of(roots), level, split, of_leaf,
             [&](NodeId nw, NodeId ne, NodeId sw, NodeId se, Level at) {
                 return write_node(at, {nw, ne, sw, se});
             });
    }

    NodeId write_leaves(std::span<const Leaf> planes) {
        check_limits_at(++leaves_);
        return write_square(planes, 0, 0, leaf_level);
    }

    /// The square of `level` at (x, y) in a leaf, down to pictures or single cells.
    NodeId write_square(std::span<const Leaf> planes, unsigned x, unsigned y, Level level) {
        if (constexpr unsigned side = macrocell_picture_side;
            has_pictures_ && level == macrocell_picture_level) {
            Word cells = 0;
            for (unsigned row = 0; row < side; ++row) {
                cells |= ((planes[0][y + row] >> x) & low_bits(side)) << (side * row);
            }
            return pictures_.line_of(cells, [&] { return write_picture(cells); });
        }
        const unsigned half = 1U << (level - 1);
        Quad quarters{};
        for (unsigned q = 0; q < 4; ++q) {
            const unsigned left = x + (q % 2 * half);
            const unsigned top = y + (q / 2 * half);
            if (level > 1) {
                quarters[q] = write_square(planes, left, top, level - 1);
                continue;
            }
            for (std::size_t plane = 0; plane < planes.size(); ++plane) {
                quarters[q] |= static_cast<NodeId>(((planes[plane][top] >> left) & 1U) << plane);
            }
        }
        return write_node(level, quarters);
    }

    /// `end` is in the buffer's room.
    NodeId end_line(char* end) {
        if (static_cast<std::size_t>(last_line_) + 1 == most_squares) {
            throw Error("the pattern needs more than 2^30 lines as macrocell; save it as PBM");
        }
        *end = '\n';
        buffer_.keep(end + 1);
        return ++last_line_;
    }

    NodeId write_node(Level level, const Quad& lines) {
        return (level == 1 ? states_ : nodes_).line_of(lines, [&] {
            constexpr int most_digits = 10;
            char* out = buffer_.room();
            out = std::to_chars(out, out + most_digits, level).ptr;
            for (const NodeId line : lines) {
                *out++ = ' ';
                out = std::to_chars(out, out + most_digits, line).ptr;
            }
            return end_line(out);
        });
    }

    /// `cells` has a byte for each row.
    NodeId write_picture(Word cells) {
        char* out = buffer_.room();
        for (; cells != 0; cells >>= macrocell_picture_side) {
            for (Word row = cells & low_bits(macrocell_picture_side); row != 0; row >>= 1U) {
                *out++ = (row & 1U) != 0 ? '*' : '.';
            }
            *out++ = '$';
        }
        return end_line(out);
    }

    Sink& sink_;
    OutputBuffer buffer_;
    NodeId last_line_ = 0;
    Written<Word> pictures_;
    Written<Quad> states_;
    Written<Quad> nodes_;
    /// Golly reads leaves of 8 x 8 only under Life-like rules.
    bool has_pictures_ = true;
    std::uint64_t leaves_ = 0;
};

} // namespace

void write_macrocell(const Pattern& pattern, Sink& sink) {
    MacrocellWriter(sink).write(pattern);
}

} // namespace vivace::detail
