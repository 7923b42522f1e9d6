#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/macrocell/line_table.hpp"
#include "format/macrocell/macrocell.hpp"
#include "format/mark.hpp"
#include "format/text/golly.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

/// Far longer than any line that we write.
constexpr std::size_t macrocell_piece_bytes = std::size_t{1} << 20U;

class MacrocellReader {
public:
    /// Only in a file of our own may it forget small squares (line_table.hpp).
    MacrocellReader(std::uint64_t memory, bool may_forget)
        : memory_(memory), may_forget_(may_forget) {}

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
            used_.size() > 2 &&
            std::find(used_.begin() + 1, used_.end() - 1, false) != used_.end() - 1;
        Loaded loaded =
            make_pattern(document, end, stated_, used_.size() > 1 ? root_cells() : Cells(),
                         std::move(comments_), generation_);
        // A checkpoint's mark tells whether it is whole, and no option would mend it.
        const bool is_marked =
            std::ranges::any_of(loaded.pattern.comments(), [](const std::string& line) {
                return line.starts_with(mark_prefix);
            });
        if (has_spare_nodes && !has_frames_ && !is_marked && !document.options().format) {
            document.fail(end, "some nodes are not part of the last one, so the file seems to be "
                               "cut short; to read it as it is, set the `format` option to mc");
        }
        loaded.format = Format::mc;
        if (has_spare_nodes) {
            loaded.left_out.emplace_back(has_frames_ ? "its timeline" : "its other nodes");
        }
        return loaded;
    }

private:
    /// A square of this level is four pictures.
    static constexpr Level block_level = macrocell_picture_level + 1;

    void make_tables() {
        const std::size_t planes = stated_.states > 2 ? planes_for(stated_.states) + 1 : 1;
        while (planes_.size() < planes) {
            planes_.push_back(std::make_shared<NodeStore>());
        }
        // Beside those that the writer remembers, a few may be waiting for the rest of their leaf.
        const std::size_t kept =
            std::max<std::uint64_t>(macrocell_squares_remembered(planes > 1) + 1024,
                                    std::min<std::uint64_t>(memory_ / 1024 / planes, most_squares));
        for (Level level = 1; level <= leaf_level; ++level) {
            tables_.emplace_back(level == block_level ? 4 * planes : planes,
                                 may_forget_ && level < leaf_level ? kept : most_squares);
        }
    }

    LineTable& table_of(Level level) { return tables_[std::min(level, leaf_level) - 1]; }

    /// Up to 8 x 8, a plane's word has the cells, with a byte to a row. A block has four such
    /// words. A larger square's has its id, and above that its level.
    Word word_of(std::size_t line, Level level, std::size_t index) {
        const std::optional<Word> word = line == 0 ? 0 : table_of(level).word(line, index);
        if (!word) {
            refuse_over_limit("the pattern", std::nullopt, memory_);
        }
        return *word;
    }

    Level level_of(std::size_t line, Level expected) {
        Level level = std::min(expected, leaf_level);
        while (!table_of(level).has(line)) {
            level = (level % leaf_level) + 1;
        }
        return level < leaf_level ? level : static_cast<Level>(word_of(line, level, 0) >> 32U);
    }

    bool is_set_in(std::size_t plane, std::uint64_t state) const {
        return plane + 1 == planes_.size() ? state != 0 : (state >> plane) % 2 == 1;
    }

    void read_square(std::string_view line) {
        if (planes_.empty()) {
            make_tables();
        }
        if (scan::one_of(line[0], ".*$")) {
            const Word cells = read_picture(line);
            LineTable& table = table_of(macrocell_picture_level);
            table.add_line(used_.size());
            for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                table.add_word(is_set_in(plane, 1) ? cells : 0);
            }
        } else {
            read_node(line);
        }
        used_.push_back(false);
        if (used_.size() % 256 == 0) {
            check_limits();
            // The tables are freed soon, so they may stand a little above the limit.
            const std::uint64_t grace = may_forget_ ? 16U << 20U : 0;
            std::uint64_t bytes = 0;
            for (const LineTable& table : tables_) {
                bytes += table.bytes();
            }
            charge_.cover(bytes - std::min(bytes, grace), "the pattern");
        }
        if (used_.size() > most_squares) {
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
        table_of(level).add_line(used_.size());
        for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
            if (level != block_level) {
                table_of(level).add_word(joined(plane, lines, level));
                continue;
            }
            for (const NodeId picture : lines) {
                table_of(level).add_word(word_of(picture, level - 1, plane));
            }
        }
    }

    /// `lines` are states at level 1.
    Word joined(std::size_t plane, const Quad& lines, Level level) {
        Word cells = 0;
        Leaf leaf{};
        Quad ids{};
        for (unsigned q = 0; q < lines.size(); ++q) {
            if (level > leaf_level) {
                ids[q] = static_cast<NodeId>(word_of(lines[q], level - 1, plane));
            } else if (level == leaf_level) {
                paint(leaf, plane, lines[q], block_level, q % 2 * leaf_side / 2,
                      q / 2 * leaf_side / 2);
            } else {
                const Word quarter = level == 1 ? static_cast<Word>(is_set_in(plane, lines[q]))
                                                : word_of(lines[q], level - 1, plane);
                cells |= quarter << (((q % 2) + (q / 2 * macrocell_picture_side)) << (level - 1));
            }
        }
        if (level < leaf_level) {
            return cells;
        }
        const NodeId id =
            level == leaf_level ? planes_[plane]->add(leaf) : planes_[plane]->add(ids);
        return (Word{level} << 32U) | static_cast<std::uint32_t>(id);
    }

    /// For a square that is smaller than a leaf.
    void paint(Leaf& leaf, std::size_t plane, std::size_t line, Level level, unsigned x,
               unsigned y) {
        constexpr unsigned side = macrocell_picture_side;
        const unsigned pictures = level == block_level ? 4 : 1;
        for (unsigned q = 0; q < pictures; ++q) {
            unsigned row = y + (q / 2 * side);
            for (Word rows = word_of(line, level, (pictures * plane) + q); rows != 0;
                 rows >>= side) {
                leaf[row++] |= (rows & low_bits(side)) << (x + (q % 2 * side));
            }
        }
    }

    void use_square(std::uint64_t number, Level level) {
        if (number >= used_.size()) {
            throw Error(fmt::format("node {} is used before it is defined; this line is node {}",
                                    number, used_.size()));
        }
        if (number != 0 && level_of(number, level) != level) {
            throw Error(fmt::format(
                "the quarters of this node must have level {}, but node {} has level {}", level,
                number, level_of(number, level)));
        }
        used_[number] = true;
    }

    Cells root_cells() {
        const std::size_t line = used_.size() - 1;
        const Level level = level_of(line, leaf_level);
        const Rect square = macrocell_root_square(stated_.grid, level);
        std::vector<Cells> planes;
        for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
            Leaf cells{};
            if (level < leaf_level) {
                paint(cells, plane, line, level, 0, 0);
            }
            const NodeId root = level < leaf_level
                                    ? planes_[plane]->add(cells)
                                    : static_cast<NodeId>(word_of(line, level, plane));
            planes.emplace_back(
                Tree{planes_[plane], root, std::max(level, leaf_level), square.x, square.y});
        }
        const Cells occupied = planes.back();
        planes.resize(std::max<std::size_t>(planes.size() - 1, 1));
        return Cells::from_planes(std::move(planes), occupied);
    }

    std::uint64_t memory_;
    bool may_forget_;
    /// By the file's numbers, where 0 is the empty square: whether a later line names it.
    std::vector<bool> used_{true};
    /// For each bit of a state and, if there are several, for whether the state is not 0. Empty
    /// until the first square.
    std::vector<std::shared_ptr<NodeStore>> planes_;
    /// One for each level up to a leaf's, which has the higher ones too.
    std::vector<LineTable> tables_;
    Charge charge_;
    StatedRule stated_;
    std::string rule_text_;
    Integer generation_;
    Comments comments_;
    bool has_begun_ = false;
    bool has_frames_ = false;
};

} // namespace

Loaded read_macrocell(const Document& document, const Passage& passage) {
    MacrocellReader reader(document.options().memory, false);
    reader.read(document, passage.text, passage.rule);
    return std::move(reader).finish(document, passage.text.substr(passage.text.size()));
}

/// Chaotic cells take eight times their size as text, so a large file that we wrote, such as a
/// checkpoint, is read a piece at a time.
std::optional<Loaded> stream_macrocell(Input& input) {
    ByteReader& bytes = input.bytes;
    const LoadOptions& options = input.options;
    if (options.pick > 1 ||
        !bytes.peek(own_macrocell_header.size()).starts_with(own_macrocell_header) ||
        bytes.peek(macrocell_piece_bytes).size() <
            std::min<std::uint64_t>(macrocell_piece_bytes, options.memory / 4)) {
        return std::nullopt;
    }
    MacrocellReader reader(options.memory, true);
    for (std::int64_t line = 1;;) {
        std::string_view piece = bytes.peek(macrocell_piece_bytes);
        const bool is_last = piece.size() < macrocell_piece_bytes;
        piece = is_last ? piece : piece.substr(0, piece.rfind('\n') + 1);
        const Document document(piece, input.name, options, line);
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
