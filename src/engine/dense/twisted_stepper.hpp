/// Advances a board whose edges are mirrored or shifted, which the lanes of a slab cannot follow.
///
/// The board is copied into a window with a ring of cells around it. Before each generation, every
/// cell of the ring is set to the cell of the board that it stands for. What happens
/// beyond the ring never reaches the board.
#pragma once

#include <cstdint>
#include <vector>

#include <vivace/grid.hpp>

#include "engine/dense/pass_stepper.hpp"
#include "engine/dense/sliced/slicer.hpp"
#include "engine/dense/sliced/slicing_plan.hpp"

namespace vivace::detail {

class TwistedStepper final : public PassStepper {
public:
    TwistedStepper(const Grid& grid, const PassPlan& plan);

    void run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                  std::int64_t generations) override;

private:
    /// Where a cell lies in the slab.
    struct Place {
        std::uint32_t line;
        std::uint32_t word;
        std::uint32_t bit;
    };
    /// Some cells of the ring in one word, and how they follow from one word of the board.
    struct Link {
        Word ring_bits;
        std::uint32_t source_line;
        std::uint32_t source_word;
        std::uint32_t ring_line;
        std::uint32_t ring_word;
        std::uint8_t turn;
        bool reverses;
    };

    Place place_of(std::int64_t x, std::int64_t y) const;

    Bitmap window_;
    Slicer slicer_;
    Slab slab_;
    std::vector<Link> links_;
};

} // namespace vivace::detail
