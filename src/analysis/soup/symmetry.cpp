#include "analysis/soup/symmetry.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr int most_inflations = 6;
/// Of a soup that is made as a list of cells.
constexpr std::int64_t most_listed_area = 1 << 22;

/// What one quadrant holds, before it is mirrored into place.
enum class Quadrant : std::uint8_t {
    empty,
    plain,
    transposed,
    /// The cells with x >= y, and their transposes.
    upper,
    /// The cells with x <= y, and their transposes.
    lower
};

struct SymmetryRow {
    std::string_view name{};
    /// As it is, mirrored in x, mirrored in y, and mirrored in both.
    std::array<Quadrant, 4> quadrants{Quadrant::plain};
    /// The images of column 0 and row 0.
    Point mirror{};
    /// If not 0, the 256 cells are laid out anew in rows of this length.
    std::int64_t row_length = 0;
};

/// In the order of `Symmetry`.
constexpr auto symmetry_rows = [] {
    using enum Quadrant;
    return std::to_array<SymmetryRow>({{"C1"},
                                       {"C2"},
                                       {"C4"},
                                       {"D2"},
                                       {"D4"},
                                       {"D8"},
                                       {"C2_1", {plain, empty, empty, plain}},
                                       {"C2_2", {plain, empty, empty, plain}, {-1, 0}},
                                       {"C2_4", {plain, empty, empty, plain}, {-1, -1}},
                                       {"C4_1", {plain, transposed, transposed, plain}},
                                       {"C4_4", {plain, transposed, transposed, plain}, {-1, -1}},
                                       {"D2_+1", {plain, empty, plain, empty}},
                                       {"D2_+2", {plain, empty, plain, empty}, {0, -1}},
                                       {"D2_x", {upper}},
                                       {"D4_+1", {plain, plain, plain, plain}},
                                       {"D4_+2", {plain, plain, plain, plain}, {-1, 0}},
                                       {"D4_+4", {plain, plain, plain, plain}, {-1, -1}},
                                       {"D4_x1", {upper, lower, lower, upper}},
                                       {"D4_x4", {upper, lower, lower, upper}, {-1, -1}},
                                       {"D8_1", {upper, upper, upper, upper}},
                                       {"D8_4", {upper, upper, upper, upper}, {-1, -1}},
                                       {.name = "8x32", .row_length = 32},
                                       {.name = "4x64", .row_length = 64},
                                       {.name = "2x128", .row_length = 128},
                                       {.name = "1x256", .row_length = 256}});
}();

const SymmetryRow& row_of(Symmetry symmetry) {
    return symmetry_rows.at(static_cast<std::size_t>(symmetry));
}

bool needs_square(Symmetry symmetry) {
    return symmetry == Symmetry::c4 || symmetry == Symmetry::d8 ||
           std::ranges::max(row_of(symmetry).quadrants) > Quadrant::plain;
}

Shape inflated(const Shape& cells) {
    Shape larger;
    for (const Point cell : cells) {
        for (const Point part : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}}) {
            larger.emplace_back((2 * cell.x) + part.x, (2 * cell.y) + part.y);
        }
    }
    return larger;
}

} // namespace

std::string SoupSymmetry::name() const {
    return std::string(inflations, 'i').append(row_of(symmetry).name);
}

SoupSymmetry parse_symmetry(std::string_view name) {
    const std::size_t inflations = std::min(name.find_first_not_of("iI"), name.size());
    std::string names;
    for (std::size_t index = 0; index < symmetry_rows.size(); ++index) {
        if (scan::is(name.substr(inflations), scan::lower_case(symmetry_rows[index].name))) {
            return {static_cast<Symmetry>(index), static_cast<int>(inflations)};
        }
        names += fmt::format("{}{}", index == 0 ? "" : ", ", symmetry_rows[index].name);
    }
    throw Error(fmt::format("the `symmetry` option: {} is unknown; choose one of {}",
                            quoted_excerpt(name), names));
}

void check_symmetry(SoupSymmetry symmetry, std::int64_t width, std::int64_t height) {
    const auto require = [&](bool holds, std::string_view need) {
        if (!holds) {
            throw Error(
                fmt::format("the `symmetry` option: {} {}", row_of(symmetry.symmetry).name, need));
        }
    };
    require(symmetry.inflations >= 0 && symmetry.inflations <= most_inflations,
            fmt::format("can be inflated from 0 to {} times", most_inflations));
    require(symmetry.inflations == 0 || symmetry.is_catagolues(),
            "cannot be inflated; only C1 and Catagolue's names, such as D8_1, take an 'i'");
    require(width == height || !needs_square(symmetry.symmetry),
            "needs a square board; give equal sides");
    require(row_of(symmetry.symmetry).row_length == 0 ||
                (width == catagolue_side && height == catagolue_side),
            "rearranges a 16x16 soup; give that size, or choose C1");
    require(
        symmetry.fills_board() ||
            std::max<std::int64_t>(width, 1) <=
                most_listed_area / area_factor(symmetry) / std::max<std::int64_t>(height, 1),
        "makes soups of up to 2048x2048 cells; give a smaller size, or a symmetry from C1 to D8");
}

std::int64_t area_factor(SoupSymmetry symmetry) {
    const auto unused = std::ranges::count(row_of(symmetry.symmetry).quadrants, Quadrant::empty);
    return (4 - unused) << (2 * symmetry.inflations);
}

Shape symmetric_soup(Shape plain, SoupSymmetry symmetry, std::string_view seed) {
    const SymmetryRow& row = row_of(symmetry.symmetry);
    // Catagolue keeps this difference between two generations of its searchers.
    const bool starts_transposed = symmetry.symmetry == Symmetry::c2_2 && !seed.starts_with("l_");
    for (ShapeCell& cell : plain) {
        if (row.row_length != 0) {
            const std::int64_t index = (cell.y * catagolue_side) + cell.x;
            cell = {index % row.row_length, index / row.row_length};
        } else if (starts_transposed) {
            cell = {cell.y, cell.x};
        }
    }
    Shape cells;
    for (std::size_t index = 0; index < row.quadrants.size(); ++index) {
        const Quadrant quadrant = row.quadrants[index];
        const auto put = [&](std::int64_t x, std::int64_t y) {
            cells.emplace_back((index & 1U) != 0 ? row.mirror.x - x : x,
                               (index & 2U) != 0 ? row.mirror.y - y : y);
        };
        for (const Point cell : plain) {
            const auto [x, y] = cell;
            const bool both =
                (quadrant == Quadrant::upper && x >= y) || (quadrant == Quadrant::lower && x <= y);
            if (both || quadrant == Quadrant::plain) {
                put(x, y);
            }
            if (both || quadrant == Quadrant::transposed) {
                put(y, x);
            }
        }
    }
    for (int done = 0; done < symmetry.inflations; ++done) {
        cells = inflated(cells);
    }
    tidy(cells);
    return cells;
}

} // namespace vivace::detail
