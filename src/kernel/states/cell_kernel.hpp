/// One generation of any rule that is not Life-like, on cells that are a byte each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "core/box.hpp"
#include "core/rule/forms.hpp"
#include "kernel/states/range_plan.hpp"

namespace vivace::detail {

/// Kernels work in whole vectors, so they read and write up to this many bytes past a row's end.
constexpr int cell_row_slack = 64;

struct CellPatch {
    /// The top-left cell to advance. Its neighbours lie before and after it, and whatever follows
    /// them within the slack must be states of the rule too.
    const std::uint8_t* in = nullptr;
    std::ptrdiff_t in_stride = 0;
    std::uint8_t* out = nullptr;
    std::ptrdiff_t out_stride = 0;
    int width = 0;
    int height = 0;
    /// These matter to a `RangeRule` alone: whether the generation, and x + y at `in`, are odd.
    bool odd_generation = false;
    bool odd_corner = false;
};

/// A Generations or History rule. The row above a cell and the cell's own row pick a byte, and the
/// row below picks a bit of it. Each row is a number: 4 x left + 2 x middle + right.
struct LiveTable {
    /// By left + 2 x right of the own row, and then by above + 8 x centre.
    alignas(16) std::uint8_t bytes[4][16] = {};
    int states = 0;
    bool is_history = false;
    /// As in `HistoryRule`.
    unsigned neighbours = 0;
};

/// Several levels of a decision tree as one table, so that a cell takes few look-ups.
struct TreeStage {
    std::vector<CellOffset> inputs;
    /// A node's entries are indexed by the inputs' states, as digits in base `states`. Each is
    /// where a node starts in the next stage's table. Empty in the last stage, whose table is
    /// `results`.
    std::vector<std::uint32_t> next;
};

struct StagedTree {
    int states = 0;
    std::vector<TreeStage> stages;
    std::vector<std::uint8_t> results;
};

class TableLookup;

class CellKernel {
public:
    explicit CellKernel(const Rule& rule);

    /// How far a cell looks.
    int reach_x() const { return reach_.dx; }
    int reach_y() const { return reach_.dy; }
    /// Roughly what a cell costs, where that of a Generations rule is 1.
    int cost_per_cell() const;
    /// The bytes of `scratch` that a patch of that size needs. Only a `RangeRule` needs any.
    std::size_t scratch_bytes(int width, int height) const;

    /// Several threads may call it at once, each with its own `scratch`, aligned to 64 bytes.
    void step(const CellPatch& patch, void* scratch = nullptr) const;

private:
    std::variant<LiveTable, StagedTree, std::shared_ptr<const TableLookup>, RangePlan> form_;
    CellOffset reach_{1, 1};
};

/// The cells that are not in state 0.
struct CellSurvey {
    std::int64_t population = 0;
    Box bounds;
};

/// The most cells in a row, for the next two.
constexpr int widest_survey = 2048;

/// Of a square whose rows follow each other, and whose side is a multiple of 64.
CellSurvey survey_square(const std::uint8_t* cells, int side);

/// Copies exactly the patch's cells from `in` to `out`, and gives the box around those that
/// changed.
Box store_changes(const CellPatch& patch);

/// Compiled for each instruction set.
void step_cells(const LiveTable& table, const CellPatch& patch);
void step_cells(const StagedTree& tree, const CellPatch& patch);
void step_cells(const RangePlan& plan, const CellPatch& patch, void* scratch);

} // namespace vivace::detail
