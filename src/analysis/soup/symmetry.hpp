/// The names of the soups' symmetries, and Catagolue's way of making a symmetric soup.
///
/// Q is the `C1` soup, with its corner at (0, 0), and T its transpose. U is Q's cells with x >= y
/// and their transposes, and L the same for x <= y. X maps x to a - x, and Y maps y to b - y. Both
/// a and b are 0, except in names that end in 4 (both -1), in `C2_2` and `D4_+2` (a = -1) and in
/// `D2_+2` (b = -1). The soup is the union of:
///
///     C2_1, C2_2, C2_4      Q, XY(Q); C2_2 takes T for Q, unless the seed starts with `l_`
///     C4_1, C4_4            Q, XY(Q), X(T), Y(T)
///     D2_+1, D2_+2          Q, Y(Q)
///     D2_x                  U
///     D4_+1, D4_+2, D4_+4   Q, XY(Q), X(Q), Y(Q)
///     D4_x1, D4_x4          U, XY(U), X(L), Y(L)
///     D8_1, D8_4            U, XY(U), X(U), Y(U)
///     8x32, 4x64, 2x128, 1x256   a 16 x 16 Q in reading order, in rows of 32, 64, 128 or 256
///
/// Each `i` before such a name or `C1` turns every cell into 2 x 2, up to six times. The result may
/// have 2048 x 2048 cells; T, U and L need a square.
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
