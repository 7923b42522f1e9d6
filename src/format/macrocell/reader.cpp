#include <algorithm>
#include <bit>
#include <charconv>
#include <deque>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/history.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/topology.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/text/document.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

/// Far longer than any line that we write.
constexpr std::size_t macrocell_piece_bytes = std::size_t{1} << 20U;

class MacrocellReader {
public:
    MacrocellReader(std::string_view name, const ReadOptions& options)
        : name_(name), options_(options), memory_(resolve_memory(options.memory)),
          store_(std::make_shared<NodeStore>(memory_)) {}

    /// Takes whole lines.
    void read(std::string_view text) {
        while (!text.empty()) {
            const auto end = static_cast<std::size_t>(
                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) -
                text.begin());
            ++line_number_;
            at_line(line_number_, [&] { read_line(without_blanks(text.substr(0, end))); });
            text.remove_prefix(
                std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
        }
    }

    Pattern finish() && {
        check_states();
        if (squares_.size() > 1) {
            at_line(root_line_, [&] { PatternAccess::set_cells(pattern_, root_cells()); });
        }
        if (!has_frames_ && squares_.size() > 2 &&
            !std::all_of(squares_.begin() + 1, squares_.end() - 1,
                         [](const Square& square) { return square.used != 0; })) {
            note("some nodes are not part of the last one, which is the pattern; the file may have "
                 "been cut short");
        }
        pattern_.set_comments(std::move(comments_));
        return std::move(pattern_);
    }

private:
    /// What a line has defined. There can be twenty to a leaf of ours, so it is kept small.
    struct Square {
        Square() = default;
        Square(Level square_level, Word content)
            : halves(std::bit_cast<std::array<std::uint32_t, 2>>(content)), level(square_level) {}
        /// Up to 8 x 8, the cells with a byte to a row; for 16 x 16, a place in `blocks_`; else an
        /// id.
        Word content() const { return std::bit_cast<Word>(halves); }

        std::array<std::uint32_t, 2> halves{};
        Level level : 31 = 0;
        unsigned used : 1 = 0;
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
            check_memory();
        }
    }

    void check_memory() const {
        // The table of lines is freed soon, so it may stand a little above the limit.
        constexpr std::uint64_t grace = std::uint64_t{16} << 20U;
        const std::uint64_t bytes =
            store_->bytes() + (squares_.size() * sizeof(Square)) + (blocks_.size() * sizeof(Quad));
        if (bytes > grace && bytes - grace > memory_) {
            refuse_over_limit("the pattern", std::nullopt, memory_);
        }
        if (squares_.size() > most_squares) {
            throw Error("the file has more than 2^30 nodes, which is the most that can be read");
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
            check_room_for_comment(comments_.size(), memory_);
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
        Word cells = 0;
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
                cells |= Word{1} << ((y * macrocell_picture_side) + x++);
            } else {
                throw Error("a leaf is 8 x 8 cells, but this one has a live cell outside that");
            }
        }
        return {macrocell_picture_level, cells};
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
        Quad lines{};
        std::array<Word, 4> quarters{};
        for (std::size_t q = 0; q < quarters.size(); ++q) {
            lines[q] = static_cast<NodeId>(numbers[q + 1]);
            quarters[q] =
                level == 1 ? read_state(numbers[q + 1]) : use_square(numbers[q + 1], level - 1);
        }
        if (level <= macrocell_picture_level) {
            const unsigned right = 1U << (level - 1);
            const unsigned down = right * macrocell_picture_side;
            return {level, quarters[0] | (quarters[1] << right) |
                               ((quarters[2] | (quarters[3] << right)) << down)};
        }
        if (level < leaf_level) {
            blocks_.push_back(lines);
            return {level, blocks_.size() - 1};
        }
        if (level == leaf_level) {
            Leaf cells{};
            paint_quarters(cells, lines, leaf_side / 2, 0, 0);
            return {level, static_cast<Word>(store_->add(cells))};
        }
        Quad ids{};
        std::ranges::transform(quarters, ids.begin(),
                               [](Word id) { return static_cast<NodeId>(id); });
        return {level, static_cast<Word>(store_->add(ids))};
    }

    void paint_quarters(Leaf& leaf, const Quad& lines, unsigned side, unsigned x,
                        unsigned y) const {
        for (unsigned q = 0; q < lines.size(); ++q) {
            paint(leaf, squares_[lines[q]], x + (q % 2 * side), y + (q / 2 * side));
        }
    }

    /// For a square that is smaller than a leaf.
    void paint(Leaf& leaf, const Square& square, unsigned x, unsigned y) const {
        if (square.level > macrocell_picture_level) {
            paint_quarters(leaf, blocks_[square.content()], macrocell_picture_side, x, y);
            return;
        }
        for (Word rows = square.content(); rows != 0; rows >>= macrocell_picture_side) {
            leaf[y++] |= (rows & low_bits(macrocell_picture_side)) << x;
        }
    }

    Word use_square(std::uint64_t number, Level level) {
        if (number >= squares_.size()) {
            throw Error(fmt::format("node {} is used before it is defined; this line is node {}",
                                    number, squares_.size()));
        }
        Square& square = squares_[number];
        if (number != 0 && square.level != level) {
            throw Error(fmt::format(
                "the quarters of this node must have level {}, but node {} has level {}", level,
                number, Level{square.level}));
        }
        square.used = 1;
        return square.content();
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
            paint(cells, root, 0, 0);
            root = {leaf_level, static_cast<Word>(store_->add(cells))};
        }
        return Cells(
            Tree{store_, static_cast<NodeId>(root.content()), root.level, square.x, square.y});
    }

    std::string_view name_;
    const ReadOptions& options_;
    std::uint64_t memory_;
    std::shared_ptr<NodeStore> store_;
    /// By the file's numbers, where 0 is the empty square.
    std::deque<Square> squares_ = std::deque<Square>(1);
    /// The numbers of the quarters of each 16 x 16 square.
    std::deque<Quad> blocks_;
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

} // namespace

Pattern read_macrocell(std::string_view text, std::string_view name, const ReadOptions& options) {
    MacrocellReader reader(name, options);
    reader.read(text);
    return std::move(reader).finish();
}

bool starts_as_own_large_macrocell(ByteReader& bytes) {
    return bytes.peek(own_macrocell_header.size()).starts_with(own_macrocell_header) &&
           bytes.peek(macrocell_piece_bytes).size() >= macrocell_piece_bytes;
}

Pattern read_macrocell(ByteReader& bytes, std::string_view name, const ReadOptions& options) {
    MacrocellReader reader(name, options);
    for (std::string_view piece; !(piece = bytes.peek(macrocell_piece_bytes)).empty();) {
        if (piece.size() >= macrocell_piece_bytes) {
            piece = piece.substr(0, piece.rfind('\n') + 1);
        }
        if (piece.empty()) {
            throw Error(fmt::format("{}: a line is longer than 1 MiB; the file is damaged", name));
        }
        reader.read(piece);
        bytes.skip(piece.size());
    }
    return std::move(reader).finish();
}

} // namespace vivace::detail
