/// The sparse engine: vector tiles, computed only where something changes.
///
/// The plane is cut into tiles of 24 x 24 cells. A *pass* advances by a *stride* of up to four
/// generations: a window of 32 x 32 cells goes in, and its middle, which nothing outside can have
/// reached, comes out as a tile. Each vector lane holds a different window (kernel.hpp).
///
/// The tiles are staggered. A window is one tile and a strip of three neighbours, so its middle
/// lies four cells down and to the right; the next pass takes its strips from the other side and
/// comes back. Each tile thus has two *phases*, which passes read and write in turn (tile.hpp).
///
/// A pass overwrites what the pass before last wrote. Where the two agree, the windows that
/// read there would only repeat themselves, and are left asleep. So empty space, and anything
/// whose period divides twice the stride, costs nothing; and once every tile sleeps, any number of
/// generations is a matter of arithmetic. A new stride makes the older phase useless for this
/// comparison, so everything is woken for two passes.
///
/// Tiles exist only where they are needed (tile_map.hpp), on grids too, whose edges are joined by
/// copying cells to just outside the edge they are joined to (rim.hpp). On the plane, gliders
/// that have left the rest behind need no tiles at all (escapees.hpp).
#pragma once

#include "engine/stepper.hpp"

namespace vivace::detail {

/// The cells lie at most 2^60 apart. Throws `MemoryError` if they do not fit as tiles.
std::unique_ptr<Stepper> make_sparse_stepper(const Cells& cells, const Setup& setup);

class TrailStepper : public Stepper {
public:
    /// Every cell that has been alive in any generation so far.
    virtual Cells trail() = 0;
};

/// The same engine, taking one generation at a time.
std::unique_ptr<TrailStepper> make_sparse_trail_stepper(const Cells& cells, const Setup& setup);

} // namespace vivace::detail
