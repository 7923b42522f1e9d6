#include "teach/check/model.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "teach/check/boards.hpp"

namespace vivace::teach {
namespace {

using Side = Model::Side;

constexpr std::array<Side, 4> torus_sides{Side::wraps, Side::wraps, Side::wraps, Side::wraps};
constexpr std::array<Side, 4> python_sides{Side::wraps, Side::dead, Side::wraps, Side::dead};
constexpr std::array<int, 4> updated_at_once{0, 0, 1, 1};

constexpr const char* sequential_hint =
    "It updates cells while their neighbours still need the old values. All cells change at once: "
    "count on a copy of every row (a copy of the outer list alone shares the rows), or keep the "
    "old state in bit 0 and the new one in bit 1.";
constexpr const char* itself_hint =
    "It counts a cell among its own neighbours. Skip the offset (0, 0), or subtract the cell.";

/// Where an index leads along one direction; -1 for a dead cell.
int follow(int index, int length, Side low, Side high) {
    if ((index == 0 && low == Side::hides_line) ||
        (index == length - 1 && high == Side::hides_line)) {
        return -1;
    }
    if (index >= 0 && index < length) {
        return index;
    }
    const Side side = index < 0 ? low : high;
    if (side == Side::wraps || side == Side::spills) {
        return (index + length) % length;
    }
    return side == Side::clamps ? std::clamp(index, 0, length - 1) : -1;
}

/// The nine cells around one, in reading order.
std::array<int, 9> block_at(const Board& board, int row, int column, const Model& model) {
    const auto [top, bottom, left, right] = model.sides;
    const int columns = columns_of(board);
    std::array<int, 9> cells{};
    for (int dx = 0; dx < 3; ++dx) {
        const int wanted = column + dx - 1;
        const int x = follow(wanted, columns, left, right);
        const int spill = left == Side::spills ? (wanted - x) / columns : 0;
        for (int dy = 0; dy < 3 && x >= 0; ++dy) {
            const int y = follow(row + dy - 1 + spill, rows_of(board), top, bottom);
            cells[(3 * dy) + dx] = y < 0 ? 0 : board[y][x];
        }
    }
    cells[4] = board[row][column];
    return cells;
}

/// A count that is not one of 0 to 8 fails every test for birth or survival.
bool next_by_count(const Rule& rule, bool is_alive, int count) {
    if (count < 0 || count > 8) {
        return false;
    }
    const unsigned ring = (1U << count) - 1;
    return rule.next((ring & 15U) | (ring >> 4U << 5U) | (is_alive ? detail::centre_bit : 0));
}

bool goes_by_counts(const Rule& rule) {
    for (unsigned cells = 0; cells < detail::neighbourhood_count; ++cells) {
        if (rule.next(cells) != next_by_count(rule, (cells & detail::centre_bit) != 0,
                                              std::popcount(cells & ~detail::centre_bit))) {
            return false;
        }
    }
    return true;
}

Suspect edge_suspect(const Model& right, const std::array<Side, 4>& sides) {
    constexpr std::array<std::string_view, 4> names{"top", "bottom", "left", "right"};
    constexpr std::array<std::string_view, 5> deeds{
        "it finds only dead cells beyond the edge, which should wrap around",
        "it wraps around to the opposite edge, where it should find only dead cells",
        "it clamps an index onto the board, and so counts cells twice",
        "it never counts the outermost cells as neighbours, so a bound is off by one",
        "it runs on into the next row, where it should find only dead cells"};
    Suspect suspect{{right.rule, sides}, Mistake::wrong_edges, ""};
    for (std::size_t deed = 0; deed < deeds.size(); ++deed) {
        const auto kind = static_cast<Side>(deed);
        std::string where;
        for (std::size_t side = 0; side < 4; ++side) {
            if (sides[side] == kind && kind != right.sides[side]) {
                where += fmt::format("{}{}", where.empty() ? "" : " and ", names[side]);
            }
        }
        if (!where.empty()) {
            suspect.hint += fmt::format(
                "{}At {}, {}.", suspect.hint.empty() ? "" : " ",
                std::ranges::count(sides, kind) == 4 ? "every edge" : "the " + where, deeds[deed]);
            suspect.mistake =
                kind == Side::wraps || kind == Side::spills ? Mistake::wraps : suspect.mistake;
        }
    }
    if (sides == python_sides && right.sides != torus_sides) {
        suspect.hint += " In Python, the index -1 is the last item and raises no IndexError.";
    }
    return suspect;
}

void add_sequential_suspects(std::vector<Suspect>& suspects, const Model& right) {
    const bool counts = goes_by_counts(right.rule);
    for (int codes = 0; codes < 125; ++codes) {
        const std::array<int, 4> visited{0, (codes % 5) - 1, (codes / 5 % 5) - 1, (codes / 25) - 1};
        if (visited == right.visited || (!counts && visited != updated_at_once)) {
            continue;
        }
        const std::string hint =
            visited == updated_at_once
                ? sequential_hint
                : fmt::format("It misreads cells that it has already updated: as a neighbour, one "
                              "that dies counts {}, one that is born {} and one that survives {}. "
                              "They must count as they were before: 1, 0 and 1.",
                              visited[1], visited[2], visited[3]);
        for (int way = 0; way < 6; ++way) {
            Model model = right;
            model.visited = visited;
            model.order = static_cast<Model::Order>(way / 2);
            model.is_backward = way % 2 == 1;
            suspects.push_back({model, Mistake::sequential, hint});
        }
    }
}

/// Up to five of the offsets are missing, or one is there twice in place of another.
void add_offset_suspects(std::vector<Suspect>& suspects, const Model& right) {
    const auto offset = [](int place) {
        return fmt::format("({}, {})", (place / 3) - 1, (place % 3) - 1);
    };
    for (unsigned missing = 1; missing < 512; ++missing) {
        if ((missing & detail::centre_bit) != 0 || std::popcount(missing) > 5) {
            continue;
        }
        Suspect suspect{right, Mistake::wrong_neighbours,
                        "Of the eight (row, column) offsets, it never counts"};
        for (int place = 0; place < 9; ++place) {
            if (((missing >> place) & 1U) != 0) {
                suspect.model.weights[place] = 0;
                suspect.hint += ' ' + offset(place);
            }
        }
        for (int place = 0; place < 9 && std::has_single_bit(missing); ++place) {
            Suspect mistyped = suspect;
            if (++mistyped.model.weights[place] == 2 || place == 4) {
                mistyped.hint += ", and counts " + offset(place) + " in its place.";
                suspects.push_back(mistyped);
            }
        }
        suspect.hint += '.';
        suspects.push_back(suspect);
    }
}

} // namespace

unsigned neighbourhood_at(const Board& board, int row, int column, const Model& model) {
    unsigned cells = 0;
    for (const int cell : block_at(board, row, column, model)) {
        cells = (2 * cells) + (cell != 0 ? 1 : 0);
    }
    return cells;
}

Board Model::step(const Board& board) const {
    const int rows = rows_of(board);
    const int columns = columns_of(board);
    const bool miscounts = weights != std::array{1, 1, 1, 1, 0, 1, 1, 1, 1} ||
                           std::ranges::any_of(visited, [](int as) { return as < 0 || as > 1; });
    Board seen = board;
    Board next = board;
    const auto visit = [&](int row, int column) {
        seen[row][column] = visited[board[row][column] + (2 * next[row][column])];
    };
    for (int turn = 0; turn < rows * columns; ++turn) {
        const int place = is_backward ? (rows * columns) - 1 - turn : turn;
        const int row = order == Order::by_columns ? place % rows : place / columns;
        const int column = order == Order::by_columns ? place / rows : place % columns;
        if (miscounts) {
            const std::array<int, 9> cells = block_at(seen, row, column, *this);
            const int count = std::inner_product(cells.begin(), cells.end(), weights.begin(), 0);
            next[row][column] = next_by_count(rule, board[row][column] != 0, count) ? 1 : 0;
        } else {
            next[row][column] = rule.next(neighbourhood_at(seen, row, column, *this)) ? 1 : 0;
        }
        if (order != Order::whole_rows) {
            visit(row, column);
        } else if ((turn + 1) % columns == 0) {
            for (int each = 0; each < columns; ++each) {
                visit(row, each);
            }
        }
    }
    return next;
}

Model right_model(const CheckOptions& options) {
    const RuleInWords is_taught(options.rule, "check");
    return {.rule = options.rule,
            .sides = options.edges == Edges::wrap ? torus_sides : std::array<Side, 4>{}};
}

std::vector<Suspect> usual_suspects(const Model& right) {
    std::vector<Suspect> suspects{
        {{.rule = right.rule, .sides = right.sides, .visited = updated_at_once},
         Mistake::sequential,
         sequential_hint},
        edge_suspect(right, right.sides == torus_sides ? std::array<Side, 4>{} : torus_sides),
        edge_suspect(right, python_sides)};
    if (goes_by_counts(right.rule)) {
        suspects.push_back({right, Mistake::counts_itself, itself_hint});
        suspects.back().model.weights[4] = 1;
    }
    return suspects;
}

std::vector<Suspect> all_suspects(const Model& right) {
    std::vector<Suspect> suspects = usual_suspects(right);
    const bool counts = goes_by_counts(right.rule);
    // Two or three of those at once.
    for (std::size_t index = 1; index < 3; ++index) {
        Suspect both = suspects[index];
        both.model.visited = updated_at_once;
        both.hint += fmt::format(" There is a second mistake. {}", sequential_hint);
        suspects.push_back(both);
    }
    for (std::size_t index = 0, count = suspects.size(); index < count && counts; ++index) {
        if (Suspect both = suspects[index]; both.model.weights[4]++ == 0) {
            both.hint += fmt::format(" And there is another. {}", itself_hint);
            suspects.push_back(both);
        }
    }
    add_sequential_suspects(suspects, right);
    for (int kinds = 0; kinds < 256; ++kinds) {
        const auto side = [&](int index) { return static_cast<Side>((kinds >> (2 * index)) & 3); };
        suspects.push_back(edge_suspect(right, {side(0), side(1), side(2), side(3)}));
    }
    suspects.push_back(edge_suspect(right, {Side::dead, Side::dead, Side::spills, Side::spills}));
    if (counts) {
        add_offset_suspects(suspects, right);
    }
    return suspects;
}

} // namespace vivace::teach
