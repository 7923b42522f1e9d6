#include <vivace/explain.hpp>

#include <ostream>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/commas.hpp"
#include "core/text/wrapping.hpp"
#include "core/topology.hpp"
#include "pattern/areas.hpp"
#include "teach/lesson.hpp"

namespace vivace {
namespace {

using teach::Panel;
using teach::Tint;

constexpr std::int64_t most_cells_explained = 1 << 22;
constexpr int widest_readable = 40;
constexpr int tallest_readable = 60;

struct FateStyle {
    std::string_view name;
    std::string_view mark;
    Tint tint;
};

/// In the order of `Fate`.
constexpr std::array<FateStyle, 5> fate_styles{{{"survives", "S", Tint::survives},
                                                {"born", "B", Tint::born},
                                                {"underpopulation", "u", Tint::lonely},
                                                {"overpopulation", "o", Tint::crowded},
                                                {"stays dead", ".", Tint::faint}}};
/// The order in which the exercise gives its four rules.
constexpr std::array fates_as_taught{Fate::underpopulation, Fate::survives, Fate::overpopulation,
                                     Fate::born, Fate::stays_dead};

const FateStyle& style_of(Fate fate) {
    return fate_styles[static_cast<std::size_t>(fate)];
}

Rect area_to_explain(const Pattern& pattern) {
    const Rect live = pattern.bounds().value_or(Rect{1, 1, 1, 1});
    return detail::spanning(pattern.grid(),
                            {live.x - 1, live.y - 1, live.width + 2, live.height + 2});
}

void check_area_to_explain(const Rect& area, const Grid& grid) {
    if (area.width < 0 || area.height < 0 ||
        (grid.has_width() && (area.x < 0 || area.x + area.width > grid.width())) ||
        (grid.has_height() && (area.y < 0 || area.y + area.height > grid.height()))) {
        throw Error(fmt::format("x {}, y {} is not within the grid {}; x counts columns and y "
                                "counts rows, both from 0",
                                area.x.to_string(), area.y.to_string(),
                                grid.to_string().substr(1)));
    }
    if (std::max({area.width, area.height, area.width * area.height}) > most_cells_explained) {
        throw Error(fmt::format("{} x {} cells are too many to explain at once; pick one with the "
                                "`cell` option",
                                detail::abbreviated(area.width), detail::abbreviated(area.height)));
    }
}

/// The cell at a place on the grid or just beyond it; -1 beyond a dead edge.
int cell_around(const Pattern& pattern, const Integer& x, const Integer& y) {
    const Grid& grid = pattern.grid();
    // A coordinate may be of any size where the grid is unbounded, and no edge changes it there.
    const auto place = detail::resolve(
        grid, {grid.has_width() ? x.to_int64() : 0, grid.has_height() ? y.to_int64() : 0});
    if (!place) {
        return -1;
    }
    return pattern.get(grid.has_width() ? place->x : x, grid.has_height() ? place->y : y) ? 1 : 0;
}

std::vector<Panel> panels_of(const Explanation& lesson) {
    if (lesson.area.width > widest_readable || lesson.area.height > tallest_readable) {
        throw Error(fmt::format("{} x {} cells are too many to read, where {} x {} is the limit; "
                                "pick one with the `cell` option",
                                detail::abbreviated(lesson.area.width),
                                detail::abbreviated(lesson.area.height), widest_readable,
                                tallest_readable));
    }
    std::vector panels{
        teach::panel_of("board", lesson.board), teach::panel_of("neighbours", lesson.neighbours),
        teach::panel_of("fate", lesson.board), teach::panel_of("two-bit", lesson.two_bit),
        teach::panel_of("next", lesson.next)};
    for (std::size_t row = 0; row < lesson.fates.size(); ++row) {
        for (std::size_t column = 0; column < lesson.fates[row].size(); ++column) {
            const FateStyle& style = style_of(lesson.fates[row][column]);
            panels[2].rows[row][column].text = style.mark;
            for (std::size_t panel = 1; panel <= 3; ++panel) {
                panels[panel].rows[row][column].tint = style.tint;
            }
        }
    }
    return panels;
}

std::string one_cell_in_words(const Explanation& lesson, bool in_colour) {
    Panel around = teach::panel_of("neighbourhood", lesson.surroundings);
    for (auto& row : around.rows) {
        for (Panel::Cell& cell : row) {
            cell = cell.text == "-1" ? Panel::Cell{"-", Tint::faint} : cell;
        }
    }
    around.rows[1][1].tint = style_of(lesson.fates[0][0]).tint;
    return teach::side_by_side({around}, in_colour) +
           detail::wrapped(fmt::format(
               "The cell at x {}, y {} is {}. Its two-bit code is {}: {} now, and {} "
               "next.",
               lesson.area.x.to_string(), lesson.area.y.to_string(), lesson.reason(0, 0),
               lesson.two_bit[0][0], lesson.board[0][0] != 0 ? "alive" : "dead",
               lesson.next[0][0] != 0 ? "alive" : "dead"));
}

} // namespace

std::string_view to_string(Fate fate) {
    return style_of(fate).name;
}

Explanation explain(const Pattern& pattern, const std::optional<Rect>& area) {
    const teach::RuleInWords words(pattern.rule());
    Explanation lesson{.rule = pattern.rule(), .area = area ? *area : area_to_explain(pattern)};
    check_area_to_explain(lesson.area, pattern.grid());
    const auto width = static_cast<std::size_t>(lesson.area.width.to_int64());
    const auto height = static_cast<std::size_t>(lesson.area.height.to_int64());
    lesson.board.assign(height, std::vector<int>(width));
    lesson.neighbours = lesson.two_bit = lesson.next = lesson.board;
    lesson.fates.assign(height, std::vector<Fate>(width));
    lesson.surroundings.assign(height + 2, std::vector<int>(width + 2, -1));
    if (width == 0 || height == 0) {
        return lesson;
    }
    for (std::size_t row = 0; row < height + 2; ++row) {
        for (std::size_t column = 0; column < width + 2; ++column) {
            lesson.surroundings[row][column] =
                cell_around(pattern, lesson.area.x + column - 1, lesson.area.y + row - 1);
        }
    }
    for (std::size_t row = 0; row < height; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            unsigned cells = 0;
            for (std::size_t place = 0; place < 9; ++place) {
                const int cell = lesson.surroundings[row + (place / 3)][column + (place % 3)];
                cells = (2 * cells) + (cell == 1 ? 1 : 0);
            }
            const int now = lesson.surroundings[row + 1][column + 1];
            const int next = lesson.rule.next(cells) ? 1 : 0;
            lesson.board[row][column] = now;
            lesson.neighbours[row][column] = words.count(cells);
            lesson.fates[row][column] = words.fate(cells);
            lesson.two_bit[row][column] = now + (2 * next);
            lesson.next[row][column] = next;
        }
    }
    return lesson;
}

Explanation explain(const std::vector<std::vector<int>>& board, const ExplainOptions& options) {
    Pattern pattern(board, options.rule);
    pattern.set_grid(Grid(pattern.grid().width(), pattern.grid().height(), options.edges));
    return explain(pattern);
}

std::string Explanation::reason(std::size_t row, std::size_t column) const {
    return teach::RuleInWords(rule).reason(fates.at(row).at(column), neighbours[row][column]);
}

std::string Explanation::to_string(bool in_colour) const {
    if (area.width == 1 && area.height == 1) {
        return one_cell_in_words(*this, in_colour);
    }
    std::string text = teach::side_by_side(panels_of(*this), in_colour);
    const teach::RuleInWords words(rule);
    for (const Fate fate : fates_as_taught) {
        const FateStyle& style = style_of(fate);
        text +=
            teach::tinted(fmt::format("{} {:<16}", style.mark, style.name), style.tint, in_colour) +
            ' ' + words.law(fate) + '\n';
    }
    text += "\nTwo-bit is now + 2 * next: 0 stays dead, 1 dies, 2 is born, 3 survives.\n"
            "Neighbours read `cell & 1`; a last pass of `cell >>= 1` leaves the next board.\n";
    if (area.x != 0 || area.y != 0) {
        text += fmt::format("The top-left cell is at x {}, y {}.\n", area.x.to_string(),
                            area.y.to_string());
    }
    return text;
}

std::string Explanation::to_svg() const {
    constexpr std::array<std::string_view, 6> fills{"#c9d1d9", "#f6f8fa", "#8fdca4",
                                                    "#8fd3f4", "#f7d774", "#f2a6d8"};
    constexpr std::size_t side = 24;
    constexpr std::size_t page_width = 33 * side;
    std::string shapes;
    const auto label = [&](std::size_t x, std::size_t y, std::string_view text) {
        shapes += fmt::format(R"(<text x="{}" y="{}">{}</text>)", x, y + 17, text);
    };
    const auto square = [&](std::size_t x, std::size_t y, std::string_view text, Tint tint) {
        shapes +=
            fmt::format(R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" rx="4" fill="{3}"/>)", x,
                        y, side - 2, fills[static_cast<std::size_t>(tint)]);
        label(x + 7, y - 1, text);
    };
    const std::vector<Panel> panels = panels_of(*this);
    const std::size_t width = side * (std::max<std::size_t>(area.width.to_int64(), 4) + 1);
    const std::size_t height = side * (board.size() + 2);
    const std::size_t abreast = std::max<std::size_t>(page_width / width, 1);
    for (std::size_t index = 0; index < panels.size(); ++index) {
        const std::size_t left = 8 + (index % abreast * width);
        const std::size_t top = index / abreast * height;
        label(left, top, panels[index].title);
        for (std::size_t row = 0; row < board.size(); ++row) {
            for (std::size_t column = 0; column < board[row].size(); ++column) {
                const auto& [text, tint] = panels[index].rows[row][column];
                square(left + (column * side), top + ((row + 1) * side), text, tint);
            }
        }
    }
    const teach::RuleInWords words(rule);
    std::size_t bottom = (panels.size() + abreast - 1) / abreast * height;
    for (const Fate fate : fates_as_taught) {
        square(8, bottom, style_of(fate).mark, style_of(fate).tint);
        label(16 + side, bottom, fmt::format("{}: {}", style_of(fate).name, words.law(fate)));
        bottom += side;
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="monospace" font-size="14"><rect width="{0}" height="{1}" fill="#fff"/>)"
        "{2}</svg>",
        std::max(page_width, width) + 8, bottom + 8, shapes);
}

std::ostream& operator<<(std::ostream& out, const Explanation& explanation) {
    return out << explanation.to_string();
}

} // namespace vivace
