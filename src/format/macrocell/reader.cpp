#include <algorithm>
#include <bit>
#include <charconv>
#include <deque>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/text/golly.hpp"

namespace vivace::detail {
namespace {

/// Far longer than any line that we write.
constexpr std::size_t macrocell_piece_bytes = std::size_t{1} << 20U;

class MacrocellReader {
public:
    explicit MacrocellReader(std::uint64_t memory)
        : memory_(memory), store_(std::make_shared<NodeStore>(memory)) {}

    /// Takes whole lines. The remarks go first, since the rule says what the states mean.
    void read(const Document& document, std::string_view text) {
        if (!std::exchange(has_begun_, true)) {
            text = scan::trim_left(text);
            if (const std::string_view line = scan::take_line(text); !line.starts_with("[M2]")) {
                document.fail(line,
                              "a macrocell file starts with [M2], not " + quoted_excerpt(line));
            }
        }
        std::optional<std::string_view> rule;
        for (std::string_view rest = text; scan::has(rest, '#');) {
            const std::size_t start = rest.rfind('\n', rest.find('#')) + 1;
            rest = scan::trim_left(rest.substr(start));
            if (std::string_view line = scan::take_line(rest); scan::take_char(line, '#')) {
                read_remark(document, scan::trim_right(line), rule);
            }
        }
        stated_ = rule ? read_stated_rule(document, *rule) : stated_;
        while (!(text = scan::trim_left(text)).empty()) {
            if (const std::string_view line = scan::take_line(text); line[0] != '#') {
                document.at(line, [&] { read_square(scan::trim_right(line)); });
            }
        }
    }

    /// `end` is where the text ends.
    Loaded finish(const Document& document, std::string_view end) && {
        if (!has_frames_ && squares_.size() > 2 &&
            !std::all_of(squares_.begin() + 1, squares_.end() - 1,
                         [](const Square& square) { return square.used != 0; })) {
            document.note(end, "some nodes are not part of the last one, which is the pattern; the "
                               "file may have been cut short");
        }
        return make_pattern(document, end, stated_, squares_.size() > 1 ? root_cells() : Cells(),
                            std::move(comments_), generation_);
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

    void read_square(std::string_view line) {
        squares_.push_back(scan::one_of(line[0], ".*$") ? read_picture(line) : read_node(line));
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

    void read_remark(const Document& document, std::string_view remark,
                     std::optional<std::string_view>& rule) {
        const bool keyed = remark.size() == 1 || (remark.size() > 1 && scan::space(remark[1]));
        const char key = keyed ? scan::take(remark, 1)[0] : '\0';
        const std::string_view value = scan::trim_left(remark);
        if (key == 'R') {
            rule = value;
        } else if (key == 'G') {
            generation_ = read_generation(document, value);
        } else if (remark.starts_with("FRAME")) {
            has_frames_ = true;
        } else {
            comments_.add(document, keyed ? remark : value);
        }
    }

    static Integer read_generation(const Document& document, std::string_view text) {
        const Integer generation = document.at(text, [&] { return parse_stored_integer(text); });
        if (generation < 0) {
            document.fail(text, "the generation cannot be negative");
        }
        return generation;
    }

    static Square read_picture(std::string_view line) {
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
            rest = scan::trim_left(rest.substr(end - rest.data()));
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

    /// Whether it is alive.
    unsigned read_state(std::uint64_t state) const {
        if (state > 1 && !stated_.has_marks) {
            throw Error(fmt::format("a cell has state {}, which the rule does not have", state));
        }
        return is_marked_alive(state) ? 1 : 0;
    }

    Cells root_cells() {
        Square root = squares_.back();
        const Rect square = macrocell_root_square(stated_.grid, root.level);
        if (root.level < leaf_level) {
            Leaf cells{};
            paint(cells, root, 0, 0);
            root = {leaf_level, static_cast<Word>(store_->add(cells))};
        }
        return Cells(
            Tree{store_, static_cast<NodeId>(root.content()), root.level, square.x, square.y});
    }

    std::uint64_t memory_;
    std::shared_ptr<NodeStore> store_;
    /// By the file's numbers, where 0 is the empty square.
    std::deque<Square> squares_ = std::deque<Square>(1);
    /// The numbers of the quarters of each 16 x 16 square.
    std::deque<Quad> blocks_;
    StatedRule stated_;
    Integer generation_;
    Comments comments_;
    bool has_begun_ = false;
    bool has_frames_ = false;
};

} // namespace

Loaded read_macrocell(const Document& document, const Passage& passage) {
    // The reader keeps a record of every line, however short.
    constexpr double memory_per_line = 48;
    const auto lines = std::ranges::count(passage.text, '\n');
    check_memory(fmt::format("reading its {} lines", lines), lines * memory_per_line,
                 document.options().memory);
    MacrocellReader reader(document.options().memory);
    reader.read(document, passage.text);
    return std::move(reader).finish(document, passage.text.substr(passage.text.size()));
}

/// Chaotic cells take eight times their size as text, so a large file that we wrote, such as a
/// checkpoint, is read a piece at a time.
std::optional<Loaded> stream_macrocell(ByteReader& bytes, std::string_view name,
                                       const ReadOptions& options) {
    if (options.pick > 1 ||
        !bytes.peek(own_macrocell_header.size()).starts_with(own_macrocell_header) ||
        bytes.peek(macrocell_piece_bytes).size() < macrocell_piece_bytes) {
        return std::nullopt;
    }
    MacrocellReader reader(options.memory);
    for (std::int64_t line = 1;;) {
        std::string_view piece = bytes.peek(macrocell_piece_bytes);
        const bool is_last = piece.size() < macrocell_piece_bytes;
        piece = is_last ? piece : piece.substr(0, piece.rfind('\n') + 1);
        const Document document(piece, name, options, line);
        if (piece.empty() && !is_last) {
            document.fail(piece, "a line is longer than 1 MiB; the file is damaged");
        }
        reader.read(document, piece);
        if (is_last) {
            return std::move(reader).finish(document, piece.substr(piece.size()));
        }
        line += std::ranges::count(piece, '\n');
        bytes.skip(piece.size());
    }
}

} // namespace vivace::detail
