/// Advances a board whose edges are mirrored or shifted, which the lanes of a slab cannot follow.
///
/// The board is copied into a window with a ring of cells around it. Before each generation, every
/// cell of the ring is set to the cell of the board that it stands for. What happens beyond the
/// ring never reaches the board. Two edges that are plainly joined may do without, as a slab wraps.
#pragma once

#include <cstdint>

#include <vivace/grid.hpp>

#include "engine/dense/pass_stepper.hpp"
#include "engine/dense/sliced/links.hpp"
#include "engine/dense/sliced/slicer.hpp"
#include "engine/dense/sliced/slicing_plan.hpp"

namespace vivace::detail {

class TwistedStepper final : public PassStepper {
public:
    TwistedStepper(const Grid& grid, const PassPlan& plan);

    void run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                  std::int64_t generations) override;

private:
    Point ring_;
    Bitmap window_;
    Slicer slicer_;
    Slab slab_;
    SlabLinks links_;
};

} // namespace vivace::detail
