/// The dense engine: one bit per cell of a bounded board, and every cell computed every generation.
///
/// The board lies either in ordinary rows (plain_board.hpp) or bit-sliced (sliced_board.hpp). It is
/// sliced for a run long enough to repay that, and stays so until someone asks for its cells; its
/// population and bounds are found where it lies. A very wide board goes by strips
/// (strip_stepper.hpp), a tall, thin one runs transposed, and one with mirrored or shifted edges
/// gets a ring of cells (twisted_stepper.hpp).
#pragma once

#include <memory>
#include <span>

#include "engine/stepper.hpp"

namespace vivace::detail {

class BoardStepper : public Stepper {
public:
    /// As `advance_to`, by a generation for each of `populations`, which get the live cells after
    /// each. They must start at 0.
    virtual void advance_counting(std::span<std::int64_t> populations, Work& work) = 0;

    // The rest give and take a few whole rows without re-laying the board, as a machine must that
    // holds part of a larger board and exchanges halos.

    /// Says how many generations are to come, a few at a time. The board must not be of size 0.
    virtual void prepare_for(const Integer& generations) = 0;
    virtual Bitmap read_rows(std::int64_t first, std::int64_t count) = 0;
    virtual void write_rows(std::int64_t first, const Bitmap& rows) = 0;
};

/// The least memory in which the engine can run a board.
double dense_bytes(const Grid& grid);

/// The grid is a board. Throws `MemoryError` if that does not fit.
std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
