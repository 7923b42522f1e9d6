/// A solution as a few knobs, each of which turns on a classic mistake. Untouched, it is right.
///
/// The judge names a mistake only when one of these gives the very answers that the solution gave.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vivace/check.hpp>

#include "teach/lesson.hpp"

namespace vivace::teach {

struct Model {
    /// What a neighbour's index does at one side of the board.
    enum class Side : std::uint8_t {
        dead,
        wraps,
        /// It stays on the outer line, which so counts twice.
        clamps,
        /// The outer line is taken for outside, as by `i > 0`.
        hides_line,
        /// Past the end of a row is the next row, as in a flat array.
        spills
    };
    enum class Order : std::uint8_t { by_rows, by_columns, whole_rows };

    Rule rule{};
    /// Top, bottom, left and right.
    std::array<Side, 4> sides{};
    /// How often each cell of the 3 x 3 block is counted, in reading order.
    std::array<int, 9> weights{1, 1, 1, 1, 0, 1, 1, 1, 1};
    /// What a cell counts as once it has been visited, by its two-bit code.
    std::array<int, 4> visited{0, 1, 0, 1};
    Order order = Order::by_rows;
    bool is_backward = false;

    Board step(const Board& board) const;
};

/// Throws `Error` on a rule that `check` does not take.
Model right_model(const CheckOptions& options);

struct Suspect {
    Model model;
    Mistake mistake;
    std::string hint;
};

/// The commonest mistakes, each alone.
std::vector<Suspect> usual_suspects(const Model& right);
/// Those, and then their pairs and their rarer kin.
std::vector<Suspect> all_suspects(const Model& right);

/// The nine cells around one, as `Rule::next` takes them.
unsigned neighbourhood_at(const Board& board, int row, int column, const Model& model);

} // namespace vivace::teach
