/// The names of the soups' symmetries, and Catagolue's way of making a symmetric soup.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vivace/soup.hpp>

#include "pattern/shape.hpp"

namespace vivace::detail {

constexpr int catagolue_side = 16;

/// What a name such as `iiD8_1` says.
struct SoupSymmetry {
    Symmetry symmetry = Symmetry::c1;
    int inflations = 0;

    /// Whether the soup is a board of the size asked for. The others lie on the unbounded plane.
    bool fills_board() const { return symmetry <= Symmetry::d8 && inflations == 0; }
    bool is_catagolues() const { return symmetry == Symmetry::c1 || symmetry > Symmetry::d8; }
    std::string name() const;
};

/// In any case of letters. Throws `Error`, which lists the names.
SoupSymmetry parse_symmetry(std::string_view name);

/// Throws `Error` unless a soup of this symmetry can be made from `width` x `height` cells.
void check_symmetry(SoupSymmetry symmetry, std::int64_t width, std::int64_t height);

/// How many times as many cells the soup spans as it is made from.
std::int64_t area_factor(SoupSymmetry symmetry);

/// Catagolue's soup for `seed`, given the cells of its plain one.
Shape symmetric_soup(Shape plain, SoupSymmetry symmetry, std::string_view seed);

} // namespace vivace::detail
