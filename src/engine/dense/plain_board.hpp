/// Steps a bitmap as it lies, one generation per pass, on any topology.
///
/// This serves short runs, which would not repay slicing, and the grids and shapes that cannot be
/// sliced. The ring of cells around each thread's band of rows is copied first; after that the
/// bands are independent.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include <vivace/grid.hpp>

#include "core/system/team.hpp"
#include "engine/dense/row_stream.hpp"

namespace vivace::detail {

/// Whether each edge is dead or joined straight to the opposite one.
bool has_straight_edges(const Grid& grid);

class PlainStepper {
public:
    /// Gets the bits that are about to change in some whole rows, and may alter them. Any of the
    /// team's threads may call it.
    using Revise = std::function<void(std::int64_t first_row, std::span<Word> changes)>;

    /// `grid` is a board with at least one cell.
    PlainStepper(const Grid& grid, int threads);

    void step(Bitmap& board, const Circuit& circuit, Team& team, const Revise& revise = {});

private:
    bool cell_at(const Bitmap& board, std::int64_t x, std::int64_t y) const;
    void copy_row(const Bitmap& board, std::int64_t y, std::vector<Word>& copy) const;
    void step_band(Bitmap& board, const Circuit& circuit, std::size_t index, const Revise& revise);

    Grid grid_;
    std::deque<RowBand> bands_;              // Which never moves them: they are large.
    std::vector<std::vector<Word>> changes_; // For each band, once there is a `Revise`.
    std::vector<RowEnds> ends_;              // From row -1; empty where each row tells its own.
};

} // namespace vivace::detail
