#include "format/macrocell.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/history_rule.hpp"
#include "core/printable.hpp"
#include "core/topology.hpp"
#include "pattern/cells.hpp"
#include "pattern/fold.hpp"

namespace vivace::detail {
namespace {

constexpr Level macrocell_picture_level = 3;
constexpr unsigned macrocell_picture_side = 8;

/// The square of a root of `level`, in the grid's coordinates.
Rect macrocell_root_square(const Grid& grid, Level level) {
    const Integer half = Integer::power_of_two(level - 1);
    return {(grid.width() / 2) - half, (grid.height() / 2) + 1 - half, 2 * half, 2 * half};
}

class MacrocellReader {
public:
    MacrocellReader(std::string_view name, const ReadOptions& options)
        : name_(name), options_(options), store_(std::make_shared<NodeStore>(options.memory)) {}

    Pattern read(std::string_view text) && {
        while (!text.empty()) {
            const auto end = static_cast<std::size_t>(
                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) -
                text.begin());
            ++line_number_;
            at_line(line_number_, [&] { read_line(without_blanks(text.substr(0, end))); });
            text.remove_prefix(
                std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
        }
        check_states();
        if (squares_.size() > 1) {
            at_line(root_line_, [&] { PatternAccess::set_cells(pattern_, root_cells()); });
        }
        if (!has_frames_ && squares_.size() > 2 &&
            !std::all_of(squares_.begin() + 1, squares_.end() - 1,
                         [](const Square& square) { return square.used; })) {
            note("some nodes are not part of the last one, which is the pattern; the file may have "
                 "been cut short");
        }
        pattern_.set_comments(std::move(comments_));
        return std::move(pattern_);
    }

private:
    /// The cells of a square below the level of our leaves.
    using SmallSquare = std::array<std::uint16_t, leaf_side / 2>;

    struct Square {
        Level level = 0;
        /// An index into `small_squares_` below the level of our leaves.
        NodeId id = 0;
        bool used = false;
    };

    static std::string_view without_blanks(std::string_view text) {
        const std::size_t first = text.find_first_not_of(" \t");
        return first == std::string_view::npos
                   ? ""
                   : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
    }

    template <class Action>
    void at_line(std::size_t line, const Action& action) const {
        try {
            action();
        } catch (const MemoryError& error) {
            throw MemoryError(fmt::format("{}:{}: {}", name_, line, error.what()));
        } catch (const Error& error) {
            throw Error(fmt::format("{}:{}: {}", name_, line, error.what()));
        }
    }

    void note(std::string_view text) const {
        if (options_.on_note) {
            options_.on_note(fmt::format("{}: {}", name_, text));
        }
    }

    void read_line(std::string_view line) {
        if (line.empty()) {
            return;
        }
        if (!std::exchange(has_begun_, true)) {
            if (!line.starts_with("[M2]")) {
                throw Error("a macrocell file starts with [M2], not " + quoted_excerpt(line));
            }
        } else if (line.front() == '#') {
            read_remark(line.substr(1));
        } else {
            squares_.push_back(std::string_view(".*$").find(line.front()) != std::string_view::npos
                                   ? read_picture(line)
                                   : read_node(line));
            root_line_ = line_number_;
        }
    }

    void read_remark(std::string_view remark) {
        const bool keyed =
            remark.size() == 1 || (remark.size() > 1 && (remark[1] == ' ' || remark[1] == '\t'));
        const char key = keyed ? remark.front() : '\0';
        if (key == 'R') {
            read_rule(without_blanks(remark.substr(1)));
        } else if (key == 'G') {
            pattern_.set_generation(Integer::parse(without_blanks(remark.substr(1))));
        } else if (remark.starts_with("FRAME")) {
            has_frames_ = true;
        } else {
            comments_.emplace_back(keyed ? remark.substr(std::min<std::size_t>(2, remark.size()))
                                         : without_blanks(remark));
        }
    }

    void read_rule(std::string_view text) {
        const std::optional<std::string> plain = strip_history(text);
        const RuleAndGrid parsed = parse_rule_and_grid(plain ? *plain : text);
        has_history_ = plain.has_value();
        pattern_.set_rule(parsed.rule);
        pattern_.set_grid(parsed.grid.value_or(Grid()));
    }

    Square read_picture(std::string_view line) {
        SmallSquare cells{};
        unsigned x = 0;
        unsigned y = 0;
        for (const char symbol : line) {
            if (symbol == '$') {
                x = 0;
                ++y;
            } else if (symbol == '.') {
                ++x;
            } else if (symbol != '*') {
                throw Error("a leaf is made of '.', '*' and '$', but this one is " +
                            quoted_excerpt(line));
            } else if (x < macrocell_picture_side && y < macrocell_picture_side) {
                cells[y] |= 1U << x++;
            } else {
                throw Error("a leaf is 8 x 8 cells, but this one has a live cell outside that");
            }
        }
        return add_small(macrocell_picture_level, cells);
    }

    static std::array<std::uint64_t, 5> node_numbers(std::string_view line) {
        std::array<std::uint64_t, 5> numbers{};
        std::string_view rest = line;
        bool well_formed = true;
        for (std::uint64_t& number : numbers) {
            const auto [end, failure] =
                std::from_chars(rest.data(), rest.data() + rest.size(), number);
            well_formed = well_formed && failure == std::errc{};
            rest.remove_prefix(end - rest.data());
            while (rest.starts_with(' ') || rest.starts_with('\t')) {
                rest.remove_prefix(1);
            }
        }
        if (!well_formed || !rest.empty()) {
            throw Error("expected a leaf, or a level and four node numbers, but found " +
                        quoted_excerpt(line));
        }
        if (numbers[0] < 1 || numbers[0] > deepest_macrocell_level) {
            throw Error(fmt::format("a node's level is from 1 to {}, not {}",
                                    deepest_macrocell_level, numbers[0]));
        }
        return numbers;
    }

    Square read_node(std::string_view line) {
        const std::array<std::uint64_t, 5> numbers = node_numbers(line);
        const auto level = static_cast<Level>(numbers[0]);
        if (level == 1) {
            const auto row = [&](std::size_t first) {
                return static_cast<std::uint16_t>(read_state(numbers[first]) +
                                                  (2 * read_state(numbers[first + 1])));
            };
            return add_small(level, {row(1), row(3)});
        }
        Quad quarters{};
        for (std::size_t q = 0; q < quarters.size(); ++q) {
            quarters[q] = use_square(numbers[q + 1], level - 1);
        }
        if (level > leaf_level) {
            return {level, store_->add(quarters)};
        }
        const unsigned half = 1U << (level - 1);
        Leaf cells{};
        for (unsigned q = 0; q < quarters.size(); ++q) {
            for (unsigned y = 0; y < half; ++y) {
                cells[(q / 2 * half) + y] |= std::uint32_t{small_squares_[quarters[q]][y]}
                                             << (q % 2 * half);
            }
        }
        if (level == leaf_level) {
            return {level, store_->add(cells)};
        }
        SmallSquare small{};
        std::copy_n(cells.begin(), small.size(), small.begin());
        return add_small(level, small);
    }

    NodeId use_square(std::uint64_t number, Level level) {
        if (number >= squares_.size()) {
            throw Error(fmt::format("node {} is used before it is defined; this line is node {}",
                                    number, squares_.size()));
        }
        Square& square = squares_[number];
        if (number != 0 && square.level != level) {
            throw Error(fmt::format(
                "the quarters of this node must have level {}, but node {} has level {}", level,
                number, square.level));
        }
        square.used = true;
        return square.id;
    }

    Square add_small(Level level, const SmallSquare& cells) {
        small_squares_.push_back(cells);
        return {level, static_cast<NodeId>(small_squares_.size() - 1)};
    }

    /// Whether it is alive. The rule may be yet to come, so states are judged at the end.
    unsigned read_state(std::uint64_t state) {
        constexpr std::uint64_t wall = 6;
        if (state > highest_state_) {
            highest_state_ = state;
            highest_state_line_ = line_number_;
        }
        if (state == wall && wall_line_ == 0) {
            wall_line_ = line_number_;
        }
        return state % 2;
    }

    void check_states() const {
        constexpr std::uint64_t highest_super_state = 25;
        if (highest_state_ > (has_history_ ? highest_super_state : 1)) {
            throw Error(fmt::format("{}:{}: a cell has state {}, which the rule does not have",
                                    name_, highest_state_line_, highest_state_));
        }
        if (wall_line_ != 0) {
            throw Error(fmt::format("{}:{}: a cell has state 6, a wall, which no two-state rule "
                                    "can imitate; remove the walls",
                                    name_, wall_line_));
        }
        if (has_history_) {
            note("kept the live cells as " + pattern_.rule().to_string() +
                 ", and dropped the history marks");
        }
    }

    Cells root_cells() {
        Square root = squares_.back();
        const Rect square = macrocell_root_square(pattern_.grid(), root.level);
        if (root.level < leaf_level) {
            Leaf cells{};
            std::ranges::copy(small_squares_[root.id], cells.begin());
            root = {leaf_level, store_->add(cells)};
        }
        return Cells(Tree{store_, root.id, root.level, square.x, square.y});
    }

    std::string_view name_;
    const ReadOptions& options_;
    std::shared_ptr<NodeStore> store_;
    /// By the file's numbers, where 0 is the empty square.
    std::vector<Square> squares_{Square{}};
    std::vector<SmallSquare> small_squares_{SmallSquare{}};
    Pattern pattern_;
    std::vector<std::string> comments_;
    std::size_t line_number_ = 0;
    std::size_t root_line_ = 0;
    std::size_t wall_line_ = 0;
    std::size_t highest_state_line_ = 0;
    std::uint64_t highest_state_ = 0;
    bool has_begun_ = false;
    bool has_history_ = false;
    bool has_frames_ = false;
};

class MacrocellWriter {
public:
    explicit MacrocellWriter(Sink& sink) : sink_(sink) {}

    void write(const Pattern& pattern) && {
        const Tree tree = centred_tree(pattern);
        text_ = "[M2] (Vivace)\n#R " + to_string(pattern.rule(), pattern.grid()) + "\n";
        if (pattern.generation() != 0) {
            text_ += "#G " + pattern.generation().to_string() + "\n";
        }
        for (const std::string& comment : pattern.comments()) {
            write_comment(comment);
        }
        fold(
            tree.root, tree.level, quarters_in(*tree.store),
            [&](NodeId id) { return write_leaf(tree.store->leaf(id)); },
            [&](NodeId nw, NodeId ne, NodeId sw, NodeId se, Level level) {
                return write_node(level, {nw, ne, sw, se});
            });
        sink_.write(text_);
    }

private:
    /// The line numbers of the squares of one level that have been written.
    template <class Key>
    struct Written {
        Numbering<Key> distinct;
        std::vector<NodeId> lines{0};

        template <class Write>
        NodeId line_of(const Key& key, const Write& write_new) {
            const std::uint32_t number = distinct.number(key);
            if (number == lines.size()) {
                lines.push_back(write_new());
            }
            return lines[number];
        }
    };

    static Tree centred_tree(const Pattern& pattern) {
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
        return PatternAccess::cells(pattern).tree().window(std::make_shared<NodeStore>(), square.x,
                                                           square.y, level);
    }

    /// Golly reads the rest of a very long line as nodes, so those are broken between characters.
    void write_comment(std::string_view comment) {
        constexpr std::size_t longest_line = 9000;
        do {
            std::size_t end =
                std::min({comment.find_first_of("\r\n"), comment.size(), longest_line});
            while (end < comment.size() && end > longest_line - 4 &&
                   (comment[end] & 0xc0) == 0x80) {
                --end;
            }
            text_ += end == 0 ? "#C\n" : fmt::format("#C {}\n", comment.substr(0, end));
            comment.remove_prefix(std::min(comment.find_first_not_of("\r\n", end), comment.size()));
        } while (!comment.empty());
    }

    NodeId end_line() {
        constexpr std::size_t bytes_per_write = 1 << 16;
        text_ += '\n';
        if (text_.size() >= bytes_per_write) {
            sink_.write(text_);
            text_.clear();
        }
        return ++last_line_;
    }

    NodeId write_node(Level level, const Quad& lines) {
        fmt::format_to(std::back_inserter(text_), "{} {} {} {} {}", level, lines[0], lines[1],
                       lines[2], lines[3]);
        return end_line();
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
            blocks[block] =
                blocks_.line_of(pictures, [&] { return write_node(leaf_level - 1, pictures); });
        }
        return write_node(leaf_level, blocks);
    }

    Sink& sink_;
    std::string text_;
    NodeId last_line_ = 0;
    Written<Word> pictures_;
    Written<Quad> blocks_;
};

} // namespace

Pattern read_macrocell(std::string_view text, std::string_view name, const ReadOptions& options) {
    return MacrocellReader(name, options).read(text);
}

void write_macrocell(const Pattern& pattern, Sink& sink) {
    MacrocellWriter(sink).write(pattern);
}

} // namespace vivace::detail
