#pragma once

#include <cstdint>
#include <string>

#include <vivace/grid.hpp>
#include <vivace/pattern.hpp>
#include <vivace/rule.hpp>

namespace vivace {

/// `c1` is none, `c2` a half turn and `c4` a quarter turn. `d2` is a left-right mirror, `d4` adds a
/// top-bottom one and `d8` the diagonals. `c4` and `d8` need a square board.
enum class Symmetry : std::uint8_t { c1, c2, c4, d2, d4, d8 };

struct SoupOptions {
    /// Any text. One seed gives the same cells on every platform and in every release.
    std::string seed{};
    /// The chance that a cell is alive, from 0 to 1.
    double density = 0.5;
    Symmetry symmetry = Symmetry::c1;
    Rule rule{};
    Edges edges = Edges::dead;
    /// In bytes. 0 means most of the memory that this process may use.
    std::uint64_t memory = 0;
};

/// A random board. At 16 x 16, with the default density and symmetry, it is Catagolue's soup for
/// the seed. To run it on the unbounded plane, call `set_grid({})` on the result.
Pattern soup(std::int64_t width, std::int64_t height, const SoupOptions& options = {});

} // namespace vivace
