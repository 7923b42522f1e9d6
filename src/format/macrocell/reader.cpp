#include <algorithm>
#include <charconv>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/text/golly.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

/// Far longer than any line that we write.
constexpr std::size_t macrocell_piece_bytes = std::size_t{1} << 20U;

class MacrocellReader {
public:
    explicit MacrocellReader(std::uint64_t memory) : memory_(memory) {}

    /// Takes whole lines. The remarks go first, since the rule says what the states mean.
    void read(const Document& document, std::string_view text, std::string_view remarked = {}) {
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
        if (rule && !planes_.empty()) {
            document.fail(*rule, "the rule must come before the nodes");
        }
        if (rule || (planes_.empty() && !stated_.is_named)) {
            stated_ = read_stated_rule(document, rule.value_or(remarked), rule_text_);
        }
        while (!(text = scan::trim_left(text)).empty()) {
            if (const std::string_view line = scan::take_line(text); line[0] != '#') {
                document.at(line, [&] { read_square(scan::trim_right(line)); });
            }
        }
    }

    /// `end` is where the text ends.
    Loaded finish(const Document& document, std::string_view end) && {
        const bool has_spare_nodes =
            squares_.size() > 2 &&
            !std::all_of(squares_.begin() + 1, squares_.end() - 1,
                         [](const Square& square) { return square.used != 0; });
        if (has_spare_nodes && !has_frames_ && !document.options().format) {
            document.fail(end, "some nodes are not part of the last one, so the file seems to be "
                               "cut short; to read it as it is, set the `format` option to mc");
        }
        Loaded loaded =
            make_pattern(document, end, stated_, squares_.size() > 1 ? root_cells() : Cells(),
                         std::move(comments_), generation_);
        if (has_spare_nodes) {
            loaded.left_out.emplace_back(has_frames_ ? "its timeline" : "its other nodes");
        }
        return loaded;
    }

private:
    /// What a line has defined. There can be twenty to a leaf of ours, so it is kept small.
    struct Square {
        Level level : 31 = 0;
        unsigned used : 1 = 0;
    };

    /// One bit of each state or, for the last of several, whether the state is not 0.
    struct Plane {
        std::shared_ptr<NodeStore> store;
        /// For each square: up to 8 x 8, the cells with a byte to a row; for 16 x 16, a place in
        /// `blocks_`; else an id.
        std::deque<Word> contents = std::deque<Word>(1);
    };

    bool is_set_in(std::size_t plane, std::uint64_t state) const {
        return plane + 1 == planes_.size() ? state != 0 : (state >> plane) % 2 == 1;
    }

    void read_square(std::string_view line) {
        while (std::ssize(planes_) < (stated_.states > 2 ? planes_for(stated_.states) + 1 : 1)) {
            planes_.push_back({std::make_shared<NodeStore>()});
        }
        if (scan::one_of(line[0], ".*$")) {
            const Word cells = read_picture(line);
            for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                planes_[plane].contents.push_back(is_set_in(plane, 1) ? cells : 0);
            }
            squares_.push_back({macrocell_picture_level});
        } else {
            read_node(line);
        }
        check_limits_at(squares_.size());
        // The table of lines is freed soon, so it may stand a little above the limit.
        constexpr std::uint64_t grace = std::uint64_t{16} << 20U;
        std::uint64_t bytes = (squares_.size() * sizeof(Square)) + (blocks_.size() * sizeof(Quad));
        for (const Plane& plane : planes_) {
            bytes += plane.store->bytes() + (squares_.size() * sizeof(Word));
        }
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
        } else if (key == 'T' && (!rule_text_.empty() || value.starts_with("@RULE"))) {
            scan::take_char(remark, ' ');
            rule_text_.append(remark) += '\n';
            check_memory("its rule", 2 * static_cast<double>(rule_text_.size()), memory_);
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

    static Word read_picture(std::string_view line) {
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
        return cells;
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

    void read_node(std::string_view line) {
        const std::array<std::uint64_t, 5> numbers = node_numbers(line);
        const auto level = static_cast<Level>(numbers[0]);
        Quad lines{};
        for (std::size_t q = 0; q < lines.size(); ++q) {
            if (level > 1) {
                use_square(numbers[q + 1], level - 1);
            } else if (std::cmp_greater_equal(numbers[q + 1], stated_.states)) {
                throw Error(fmt::format("a cell has state {}, which the rule does not have",
                                        numbers[q + 1]));
            }
            lines[q] = static_cast<NodeId>(numbers[q + 1]);
        }
        if (level == macrocell_picture_level + 1) {
            blocks_.push_back(lines);
        }
        for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
            planes_[plane].contents.push_back(joined(plane, lines, level));
        }
        squares_.push_back({level});
    }

    /// `lines` are states at level 1.
    Word joined(std::size_t index, const Quad& lines, Level level) {
        Plane& plane = planes_[index];
        std::array<Word, 4> quarters{};
        std::ranges::transform(lines, quarters.begin(), [&](NodeId line) {
            return level == 1 ? static_cast<Word>(is_set_in(index, line)) : plane.contents[line];
        });
        if (level <= macrocell_picture_level) {
            const unsigned right = 1U << (level - 1);
            const unsigned down = right * macrocell_picture_side;
            return quarters[0] | (quarters[1] << right) |
                   ((quarters[2] | (quarters[3] << right)) << down);
        }
        if (level < leaf_level) {
            return blocks_.size() - 1;
        }
        if (level == leaf_level) {
            Leaf cells{};
            paint_quarters(cells, plane, lines, leaf_side / 2, 0, 0);
            return static_cast<Word>(plane.store->add(cells));
        }
        Quad ids{};
        std::ranges::transform(quarters, ids.begin(),
                               [](Word id) { return static_cast<NodeId>(id); });
        return static_cast<Word>(plane.store->add(ids));
    }

    void paint_quarters(Leaf& leaf, const Plane& plane, const Quad& lines, unsigned side,
                        unsigned x, unsigned y) const {
        for (unsigned q = 0; q < lines.size(); ++q) {
            paint(leaf, plane, lines[q], x + (q % 2 * side), y + (q / 2 * side));
        }
    }

    /// For a square that is smaller than a leaf.
    void paint(Leaf& leaf, const Plane& plane, std::size_t line, unsigned x, unsigned y) const {
        if (squares_[line].level > macrocell_picture_level) {
            paint_quarters(leaf, plane, blocks_[plane.contents[line]], macrocell_picture_side, x,
                           y);
            return;
        }
        for (Word rows = plane.contents[line]; rows != 0; rows >>= macrocell_picture_side) {
            leaf[y++] |= (rows & low_bits(macrocell_picture_side)) << x;
        }
    }

    void use_square(std::uint64_t number, Level level) {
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
    }

    Cells root_cells() {
        const Level level = squares_.back().level;
        const Rect square = macrocell_root_square(stated_.grid, level);
        std::vector<Cells> planes;
        for (const Plane& plane : planes_) {
            auto root = static_cast<NodeId>(plane.contents.back());
            if (level < leaf_level) {
                Leaf cells{};
                paint(cells, plane, squares_.size() - 1, 0, 0);
                root = plane.store->add(cells);
            }
            planes.emplace_back(
                Tree{plane.store, root, std::max(level, leaf_level), square.x, square.y});
        }
        const Cells occupied = planes.back();
        planes.resize(std::max<std::size_t>(planes.size() - 1, 1));
        return Cells::from_planes(std::move(planes), occupied);
    }

    std::uint64_t memory_;
    /// By the file's numbers, where 0 is the empty square.
    std::deque<Square> squares_ = std::deque<Square>(1);
    /// Empty until the first square.
    std::vector<Plane> planes_;
    /// The numbers of the quarters of each 16 x 16 square.
    std::deque<Quad> blocks_;
    StatedRule stated_;
    std::string rule_text_;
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
    reader.read(document, passage.text, passage.rule);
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
