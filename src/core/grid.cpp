#include <vivace/grid.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/topology.hpp"

namespace vivace {
namespace {

namespace scan = detail::scan;

/// Golly's limit, so that every grid can be written to a file.
constexpr std::int64_t longest_grid_side = 2'000'000'000;

/// In the order of `Grid::Topology`.
constexpr std::string_view topology_letters = "PTKCS";

/// One side of a suffix, such as `30*+1`.
struct GridSide {
    std::int64_t size = 0;
    bool starred = false;
    std::int64_t shift = 0;
};

std::int64_t take_grid_number(std::string_view& text) {
    const std::string_view digits = scan::take_while(text, scan::digit);
    if (digits.empty()) {
        throw Error("a number is missing; write it like T30,20");
    }
    const std::optional<std::int64_t> value = scan::to_int64(digits);
    if (!value || *value > longest_grid_side) {
        throw Error("sizes and shifts go up to 2,000,000,000");
    }
    return *value;
}

GridSide read_grid_side(std::string_view text, Grid::Topology topology) {
    const bool is_klein = topology == Grid::Topology::klein_bottle;
    GridSide side{take_grid_number(text), scan::take_char(text, '*')};
    if (side.starred && !is_klein) {
        throw Error("only a Klein bottle (K) takes a *");
    }
    if (text.starts_with('+') || text.starts_with('-')) {
        if (topology != Grid::Topology::torus && !side.starred) {
            throw Error("only a torus, or the starred side of a Klein bottle, takes a shift");
        }
        if (side.size == 0) {
            throw Error("an unbounded side cannot be shifted");
        }
        const std::int64_t sign = scan::take(text, 1) == "-" ? -1 : 1;
        side.shift = sign * (take_grid_number(text) % side.size);
        if (is_klein) {
            // Shifted mirrors differ only in whether their axis runs through a cell.
            side.shift = side.shift != 0 && side.size % 2 == 0 ? 1 : 0;
        }
    }
    if (!text.empty()) {
        throw Error(fmt::format("{} does not belong after a size; write it like T30,20",
                                detail::quoted_excerpt(text)));
    }
    return side;
}

struct GridSpelling {
    Grid::Topology topology = Grid::Topology::plane;
    GridSide width{};
    GridSide height{};
};

GridSpelling read_grid_spelling(std::string_view text) {
    scan::take_char(text, ':');
    if (text.empty()) {
        return {};
    }
    const std::size_t letter = std::string_view("ptkcs").find(text.front());
    if (letter == std::string_view::npos) {
        throw Error("it must begin with P (plane), T (torus), K (Klein bottle), C (cross-surface) "
                    "or S (sphere)");
    }
    if (text.size() == 1) {
        return {};
    }
    text.remove_suffix(text.ends_with(',') ? 1 : 0);
    GridSpelling grid{static_cast<Grid::Topology>(letter)};
    const std::size_t comma = text.find(',');
    grid.width = read_grid_side(text.substr(0, comma).substr(1), grid.topology);
    grid.height = comma == std::string_view::npos
                      ? GridSide{grid.width.size}
                      : read_grid_side(text.substr(comma + 1), grid.topology);
    return grid;
}

void check_grid_spelling(const GridSpelling& grid) {
    using enum Grid::Topology;
    const auto& [topology, width, height] = grid;
    const bool is_board = width.size != 0 && height.size != 0;
    if (!is_board && topology != plane && topology != torus) {
        throw Error("only a plane (P) or a torus (T) can have an unbounded side of 0");
    }
    if (topology == sphere && width.size != height.size) {
        throw Error("a sphere is square; give it one size, like S30");
    }
    if (width.starred && height.starred) {
        throw Error("a Klein bottle has one starred side; with two it is a cross-surface (C)");
    }
    if (width.shift != 0 && height.shift != 0) {
        throw Error("only one side can be shifted");
    }
    if (!is_board && (width.shift != 0 || height.shift != 0)) {
        throw Error("a grid with an unbounded side cannot be shifted");
    }
}

std::string write_grid_side(const GridSide& side) {
    return fmt::format("{}{}{}", side.size, side.starred ? "*" : "",
                       side.shift != 0 ? fmt::format("{:+}", side.shift) : "");
}

Grid grid_like(const Grid& grid, const GridSide& across, const GridSide& down) {
    return Grid::parse(fmt::format("{}{},{}", grid.to_string().at(1), write_grid_side(across),
                                   write_grid_side(down)));
}

} // namespace

Grid detail::transposed_grid(const Grid& grid) {
    if (grid.is_unbounded() || grid.topology() == Grid::Topology::sphere) {
        return grid;
    }
    if (grid.is_board() && (grid.width() == 0 || grid.height() == 0)) {
        return {grid.height(), grid.width(),
                grid.topology() == Grid::Topology::torus ? Edges::wrap : Edges::dead};
    }
    const bool klein = grid.topology() == Grid::Topology::klein_bottle;
    return grid_like(grid, {grid.height(), klein && grid.mirrors_y(), grid.shift_y()},
                     {grid.width(), klein && grid.mirrors_x(), grid.shift_x()});
}

Grid detail::mirrored_grid(const Grid& grid) {
    if (grid.topology() != Grid::Topology::torus || (grid.shift_x() == 0 && grid.shift_y() == 0)) {
        return grid;
    }
    return grid_like(grid, {grid.width(), false, -grid.shift_x()},
                     {grid.height(), false, -grid.shift_y()});
}

Grid::Grid(std::int64_t width, std::int64_t height, Edges edges)
    : topology_(edges == Edges::wrap ? Topology::torus : Topology::plane), has_width_(true),
      has_height_(true), width_(width), height_(height) {
    if (std::min(width, height) < 0 || std::max(width, height) > longest_grid_side) {
        throw Error(fmt::format("a board cannot be {} x {}: its sides go from 0 to 2,000,000,000",
                                width, height));
    }
}

Grid Grid::parse(std::string_view suffix) {
    GridSpelling spelled;
    try {
        spelled = read_grid_spelling(scan::lower_case(scan::without_blanks(suffix)));
        check_grid_spelling(spelled);
    } catch (const Error& cause) {
        throw Error(fmt::format("grid {}: {}", detail::quoted_excerpt(suffix), cause.what()));
    }
    const auto& [topology, width, height] = spelled;
    Grid grid;
    if (width.size == 0 && height.size == 0) {
        return grid;
    }
    grid.topology_ = topology;
    grid.has_width_ = width.size != 0;
    grid.has_height_ = height.size != 0;
    grid.width_ = width.size;
    grid.height_ = height.size;
    grid.shift_x_ = width.shift;
    grid.shift_y_ = height.shift;
    const bool is_cross_surface = topology == Topology::cross_surface;
    grid.mirrors_x_ = is_cross_surface || width.starred;
    grid.mirrors_y_ = is_cross_surface || (topology == Topology::klein_bottle && !width.starred);
    return grid;
}

std::string Grid::to_string() const {
    if (is_unbounded()) {
        return "";
    }
    if (topology_ == Topology::sphere) {
        return fmt::format(":S{}", width_);
    }
    const bool is_klein = topology_ == Topology::klein_bottle;
    return fmt::format(":{}{},{}", topology_letters[static_cast<std::size_t>(topology_)],
                       write_grid_side({width_, is_klein && mirrors_x_, shift_x_}),
                       write_grid_side({height_, is_klein && mirrors_y_, shift_y_}));
}

} // namespace vivace
