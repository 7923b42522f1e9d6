/// Cells with more than two states, to and from a byte each. All of it serves two states as well.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "pattern/cells.hpp"

namespace vivace::detail {

/// How many planes hold every state below `states`.
int planes_for(int states);

/// 0 when there are no cells.
int highest_state(const Cells& cells);
/// Throws `Error` if a cell has a state that `rule` lacks.
void check_states(const Cells& cells, const Rule& rule);
/// The cells that have exactly that state, which is not 0, as plain cells.
Cells cells_in_state(const Cells& cells, int state);
/// The `occupied` cells, all given that state.
Cells with_state(const Cells& occupied, int state);

/// As `CellsBuilder`, for states below `states`.
class StatesBuilder {
public:
    explicit StatesBuilder(int states);

    /// Each cell may be given once.
    void add_run(std::int64_t x, std::int64_t y, std::int64_t length, int state);
    /// The states of the cells from (x, y) rightward.
    void add_row(std::int64_t x, std::int64_t y, std::span<const std::uint8_t> states);

    Cells build() &&;

private:
    std::vector<CellsBuilder> planes_;
};

/// Fills a rectangle, whose size the caller has checked, row by row.
class StateBitmaps {
public:
    StateBitmaps(std::int64_t width, std::int64_t height, int states);

    void set_row(std::int64_t y, std::span<const std::uint8_t> states);
    /// The top-left cell goes to (x, y).
    Cells build(const Integer& x = 0, const Integer& y = 0) &&;

private:
    std::vector<Bitmap> planes_;
};

/// Reads `area`, whose size the caller has checked, row by row.
class StateRows {
public:
    StateRows(const Cells& cells, const Rect& area);

    /// `y` counts from the top of the area, and `states` is as wide as it.
    void get_row(std::int64_t y, std::span<std::uint8_t> states) const;

private:
    std::vector<std::shared_ptr<const Bitmap>> planes_;
};

/// 64 x 64 states, row by row.
using StateTile = std::array<std::array<std::uint8_t, word_bits>, word_bits>;

/// As `Cells::for_each_tile`.
void for_each_state_tile(
    const Cells& cells, const Rect& frame,
    const std::function<void(std::int64_t x, std::int64_t y, const StateTile&)>& visit);

/// Visits the longest runs of one state other than 0, in reading order. `frame` is as above.
void for_each_state_run(const Cells& cells, const Rect& frame,
                        const std::function<void(std::int64_t x, std::int64_t y,
                                                 std::int64_t length, int state)>& visit);

} // namespace vivace::detail
