#pragma once

#include <cstdint>
#include <string>

#include <vivace/grid.hpp>
#include <vivace/pattern.hpp>
#include <vivace/rule.hpp>

namespace vivace {

enum class Symmetry : std::uint8_t {
    /// These six fill a board. `c1` is none, `c2` a half turn and `c4` a quarter turn. `d2` is a
    /// left-right mirror, `d4` adds a top-bottom one and `d8` the diagonals. `c4` and `d8` need a
    /// square board.
    c1,
    c2,
    c4,
    d2,
    d4,
    d8,
    /// Catagolue's, from `C2_1` to `1x256`. They lay copies of the `c1` soup on the unbounded
    /// plane.
    c2_1,
    c2_2,
    c2_4,
    c4_1,
    c4_4,
    d2_plus1,
    d2_plus2,
    d2_x,
    d4_plus1,
    d4_plus2,
    d4_plus4,
    d4_x1,
    d4_x4,
    d8_1,
    d8_4,
    rows_8x32,
    rows_4x64,
    rows_2x128,
    rows_1x256
};

struct SoupOptions {
    /// Any text. One seed gives the same cells on every platform and in every release.
    std::string seed{};
    /// The chance that a cell is alive, from 0 to 1.
    double density = 0.5;
    Symmetry symmetry = Symmetry::c1;
    Rule rule{};
    /// Of a soup that is a board.
    Edges edges = Edges::dead;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
    /// How often each cell becomes 2 x 2: the number of `i`s before Catagolue's name of a symmetry.
    /// Such a soup lies on the unbounded plane.
    int inflations = 0;
};

/// A random board. At 16 x 16, with the default density, it is Catagolue's soup for the seed. To
/// run a board on the unbounded plane, call `set_grid({})` on the result.
Pattern soup(std::int64_t width, std::int64_t height, const SoupOptions& options = {});

} // namespace vivace
