/// The dense engine: one bit per cell of a bounded board, and every cell computed every generation.
///
/// The board lies either in ordinary rows (plain_board.hpp) or bit-sliced (sliced_board.hpp). It is
/// sliced for a run long enough to repay that, and stays so until someone asks for its cells.
#pragma once

#include <memory>

#include "engine/stepper.hpp"

namespace vivace::detail {

/// A stepper that gives and takes a few whole rows without re-laying the board, as a machine must
/// that holds part of a larger board and exchanges halos.
class BoardStepper : public Stepper {
public:
    /// Says how many generations are to come, a few at a time. The board must not be of size 0.
    virtual void prepare_for(const Integer& generations) = 0;
    virtual Bitmap read_rows(std::int64_t first, std::int64_t count) = 0;
    virtual void write_rows(std::int64_t first, const Bitmap& rows) = 0;
};

/// The grid is a board. Throws `MemoryError` if the board does not fit.
std::unique_ptr<BoardStepper> make_dense_stepper(Cells cells, const Setup& setup);

} // namespace vivace::detail
