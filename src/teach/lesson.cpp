#include "teach/lesson.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/two_state.hpp"
#include "core/text/json.hpp"
#include "core/text/phrases.hpp"
#include "core/text/wrapping.hpp"

namespace vivace::teach {
namespace {

using detail::centre_bit;
using detail::neighbourhood_count;

/// `two or three`, `more than three`.
std::string counts_in_words(unsigned counts, int most) {
    constexpr std::array<std::string_view, 9> numbers{"zero", "one", "two",   "three", "four",
                                                      "five", "six", "seven", "eight"};
    const int low = std::countr_zero(counts);
    const int high = std::bit_width(counts) - 1;
    const bool is_run = std::popcount(counts) == high - low + 1;
    if (low == high) {
        return fmt::format("exactly {}", numbers[low]);
    }
    if (is_run && low == 0) {
        return high == most ? "any number of" : fmt::format("fewer than {}", numbers[high + 1]);
    }
    if (is_run && high == most) {
        return fmt::format("more than {}", numbers[low - 1]);
    }
    std::vector<std::string_view> words;
    for (int count = low; count <= high; ++count) {
        if (((counts >> count) & 1U) != 0) {
            words.push_back(numbers[count]);
        }
    }
    return detail::list_in_words(words);
}

struct Block {
    std::vector<std::string> lines;
    std::size_t width = 0;
};

/// Every line has the block's width, colours aside.
Block block_of(const Panel& panel, bool in_colour) {
    std::size_t cell_width = 1;
    std::size_t columns = 0;
    std::size_t bracket = 0;
    for (const auto& row : panel.rows) {
        columns = std::max(columns, row.size());
        for (const Panel::Cell& cell : row) {
            cell_width = std::max(cell_width, cell.text.size());
            bracket |= cell.tint == Tint::wrong ? 1 : 0;
        }
    }
    const std::size_t pitch = cell_width + 1 + bracket;
    Block block{.lines = {panel.title}, .width = std::max(panel.title.size() + 1, columns * pitch)};
    block.lines[0].resize(block.width, ' ');
    for (const auto& row : panel.rows) {
        std::string line;
        for (const auto& [text, tint] : row) {
            const std::string shown = tint == Tint::wrong ? '[' + text + ']' : text + ' ';
            line += std::string(pitch - shown.size(), ' ') + tinted(shown, tint, in_colour);
        }
        block.lines.push_back(line + std::string(block.width - (row.size() * pitch), ' '));
    }
    return block;
}

template <class Matrix, class WriteCell>
std::string matrix_as_json(const Matrix& matrix, WriteCell write_cell) {
    return detail::written_json([&](auto& writer) {
        writer.StartArray();
        for (const auto& row : matrix) {
            writer.StartArray();
            for (const auto cell : row) {
                write_cell(writer, cell);
            }
            writer.EndArray();
        }
        writer.EndArray();
    });
}

} // namespace

std::string to_json(const Board& board) {
    return matrix_as_json(board, [](auto& writer, int cell) { writer.Int(cell); });
}

std::string to_json(const std::vector<std::vector<Fate>>& fates) {
    return matrix_as_json(fates, [](auto& writer, Fate fate) {
        writer.String(to_string(fate).data(), to_string(fate).size());
    });
}

RuleInWords::RuleInWords(const Rule& rule, std::string_view who) : rule_(rule) {
    constexpr detail::RuleNeeds needs{
        .in_words = "two-state rules over the 3 x 3 neighbourhood, without B0",
        .forms = detail::forms::bits};
    detail::require(rule, needs, who);
    neighbours_ = detail::read_spelled_rule(rule.to_string())->neighbours;
    int fewest = 9;
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        if ((cells & centre_bit) != 0 && rule.next(cells)) {
            fewest_to_survive_ = fewest = std::min(fewest, count(cells));
        }
    }
    for (unsigned cells = 0; cells < neighbourhood_count; ++cells) {
        counts_[static_cast<std::size_t>(fate(cells))] |= 1U << count(cells);
    }
}

int RuleInWords::count(unsigned neighbourhood) const {
    return std::popcount(neighbourhood & neighbours_);
}

Fate RuleInWords::fate(unsigned neighbourhood) const {
    const bool is_alive = (neighbourhood & centre_bit) != 0;
    if (rule_.next(neighbourhood)) {
        return is_alive ? Fate::survives : Fate::born;
    }
    if (!is_alive) {
        return Fate::stays_dead;
    }
    return count(neighbourhood) < fewest_to_survive_ ? Fate::underpopulation : Fate::overpopulation;
}

std::string RuleInWords::law(Fate fate) const {
    const auto counts_of = [&](Fate one) { return counts_[static_cast<std::size_t>(one)]; };
    if (fate == Fate::stays_dead) {
        return "any other dead cell stays dead";
    }
    if (counts_of(fate) == 0) {
        return fmt::format("no cell, under {}", rule_.to_string());
    }
    const Fate otherwise = fate == Fate::born       ? Fate::stays_dead
                           : fate == Fate::survives ? Fate::overpopulation
                                                    : Fate::survives;
    const std::string counts = counts_in_words(counts_of(fate), std::popcount(neighbours_));
    return fmt::format("a {} cell with {} live neighbour{} {}{}",
                       fate == Fate::born ? "dead" : "live", counts,
                       counts.ends_with(" one") ? "" : "s",
                       fate == Fate::born       ? "comes alive"
                       : fate == Fate::survives ? "lives on"
                                                : "dies",
                       (counts_of(fate) & counts_of(otherwise)) != 0 ? ", by how they lie" : "");
}

std::string RuleInWords::outcome(Fate fate, int count) {
    constexpr std::array<std::string_view, 5> verbs{
        "survives", "is born", "dies of underpopulation", "dies of overpopulation", "stays dead"};
    return fmt::format("{} with {} live neighbour{}, so it {}",
                       fate == Fate::born || fate == Fate::stays_dead ? "dead" : "alive", count,
                       count == 1 ? "" : "s", verbs[static_cast<std::size_t>(fate)]);
}

std::string RuleInWords::reason(Fate fate, int count) const {
    const bool has_births = counts_[static_cast<std::size_t>(Fate::born)] != 0;
    return outcome(fate, count) + (fate == Fate::stays_dead && has_births
                                       ? ": only " + law(Fate::born)
                                       : ": " + law(fate));
}

Panel panel_of(std::string title, const Board& board) {
    Panel panel{std::move(title)};
    for (const auto& row : board) {
        panel.rows.emplace_back();
        for (const int cell : row) {
            panel.rows.back().push_back(
                {std::to_string(cell), cell == 0 ? Tint::faint : Tint::plain});
        }
    }
    return panel;
}

std::string tinted(std::string_view text, Tint tint, bool in_colour) {
    constexpr std::array<std::string_view, 7> codes{"",     "2",    "1;32", "1;36",
                                                    "1;33", "1;35", "1;31"};
    return in_colour && tint != Tint::plain
               ? fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tint)], text)
               : std::string(text);
}

std::string side_by_side(const std::vector<Panel>& panels, bool in_colour) {
    constexpr std::size_t gap = 3;
    std::vector<Block> shelves;
    for (const Panel& panel : panels) {
        Block block = block_of(panel, in_colour);
        if (shelves.empty() || shelves.back().width + gap + block.width > detail::page_width) {
            shelves.push_back(std::move(block));
            continue;
        }
        Block& shelf = shelves.back();
        shelf.lines.resize(std::max(shelf.lines.size(), block.lines.size()),
                           std::string(shelf.width, ' '));
        block.lines.resize(shelf.lines.size(), std::string(block.width, ' '));
        for (std::size_t line = 0; line < shelf.lines.size(); ++line) {
            shelf.lines[line] += std::string(gap, ' ') + block.lines[line];
        }
        shelf.width += gap + block.width;
    }
    std::string text;
    for (const Block& shelf : shelves) {
        for (const std::string& line : shelf.lines) {
            text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
        }
        text += '\n';
    }
    return text;
}

} // namespace vivace::teach
