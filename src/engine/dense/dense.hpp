/// The dense engine: one bit per cell of a bounded board, and every cell computed every generation.
///
/// The board lies either in ordinary rows (plain_board.hpp) or bit-sliced (sliced_board.hpp). It is
/// sliced for a run long enough to repay that, and stays so until someone asks for its cells; its
/// population and bounds are found where it lies. A very wide board goes by strips
/// (strip_stepper.hpp), a tall, thin one runs transposed, and one with mirrored or shifted edges
/// gets a ring of cells (twisted_stepper.hpp). Under random updates (dice.hpp) it stays in rows.
/// Under a Generations rule it has several planes (generations.hpp), which all lie alike.
#pragma once

#include <memory>

#include "engine/dense/counts.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

class BoardStepper : public Stepper {
public:
    /// As `advance_to`, and counts each generation. Only for two states.
    virtual void advance_counting(const Integer& target, Counts counts, Work& work) = 0;

    // The rest give and take a few whole rows without re-laying the board, as a machine must that
    // holds part of a larger board and exchanges halos. The stepper must be made with `keeps_rows`.

    /// Says how many generations are to come, a few at a time. The board must not be of size 0.
    virtual void prepare_for(const Integer& generations) = 0;
    virtual Bitmap read_rows(std::int64_t first, std::int64_t count) = 0;
    virtual void write_rows(std::int64_t first, const Bitmap& rows) = 0;
};

/// The least memory in which the engine can run a board.
double dense_bytes(const Grid& grid, int states = 2);

/// The grid is a board. Throws `MemoryError` if that does not fit. One that `keeps_rows` never runs
/// transposed.
std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup,
                                                 bool keeps_rows = false);

} // namespace vivace::detail
