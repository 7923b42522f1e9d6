/// The cells of the blocks engine: squares of bytes, kept only where something is.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/system/pages.hpp"
#include "core/topology.hpp"
#include "kernel/states/cell_kernel.hpp"
#include "pattern/tree/node_store.hpp"

namespace vivace::detail {

struct CellBlock {
    /// Counted in blocks.
    Point place;
    /// The cells of an even and of an odd generation.
    std::array<std::uint8_t*, 2> cells{};
    /// Of each, if it has not changed since anyone asked.
    std::array<std::optional<CellSurvey>, 2> surveys{};
    /// What must be worked out for the next generation, and what came out new when it last was.
    Box awake;
    Box changed;
    /// In reading order, with itself in the middle. Null where there is none.
    std::array<CellBlock*, 9> around{};
};

/// Boxes are in the grid's coordinates. Cells outside the grid are always 0.
class BlockMap {
public:
    /// A block's side is 2^`level`. Growing past `memory` throws `MemoryError`.
    BlockMap(const Grid& grid, int level, std::uint64_t memory, std::uint64_t stated_limit);

    std::int64_t side() const { return std::int64_t{1} << level_; }
    Box box_of(const CellBlock& block) const;
    /// The part of `box` that is on the grid.
    Box on_grid(const Box& box) const;
    std::uint8_t* cell_in(const CellBlock& block, int parity, std::int64_t x,
                          std::int64_t y) const {
        return block.cells[parity] + ((y & (side() - 1)) << level_) + (x & (side() - 1));
    }
    CellBlock& block_at(std::int64_t x, std::int64_t y);

    /// Copies what the cells of `box` stand for, across the grid's edges. It may write as far as
    /// `cell_row_slack` past each row. Blocks around `near` are found the quickest.
    void gather(const Box& box, int parity, const CellBlock& near, std::uint8_t* out,
                std::ptrdiff_t stride) const;
    /// Adds what the cells of `box` stand for to their blocks' `awake`, and lists blocks that
    /// slept.
    void wake(const Box& box, const CellBlock* near, std::vector<CellBlock*>& awake);

    /// Reads the cells only of the blocks that have changed.
    CellSurvey survey(int parity);

    /// Whether enough blocks have been made that `drop_empty` is worth its time.
    bool has_grown() const { return blocks_.size() >= tidy_at_; }
    /// Frees the blocks that are empty in both generations, asleep and unchanged.
    void drop_empty();

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const auto& [place, block] : blocks_) {
            visit(block);
        }
    }

private:
    struct PlaceHash {
        std::size_t operator()(Point place) const { return mix_words(place.x, place.y); }
    };

    CellBlock* find(Point place, const CellBlock* near) const;
    CellBlock& make(Point place);
    std::size_t bytes_per_generation() const { return (side() * side()) + cell_row_slack; }
    /// Calls `visit(part, corner)` for the parts of `box`, from the left, where `part` is what the
    /// part stands for and `corner` is where it lies in `box`.
    template <class Visit>
    void for_each_image(const Box& box, const Visit& visit) const;
    /// Calls `visit(place, part)` for the parts of `box` in each block, from the left.
    template <class Visit>
    void for_each_part(const Box& box, const Visit& visit) const;

    Grid grid_;
    int level_;
    std::size_t most_blocks_;
    std::uint64_t stated_limit_;
    std::size_t tidy_at_ = 0;
    std::vector<std::uint8_t> empty_row_;
    /// Cells come in large pieces, which go back to the system when another engine takes over.
    std::vector<Pages> pieces_;
    /// Places in them, all zero, for the cells of one block each.
    std::vector<std::uint8_t*> unused_;
    std::unordered_map<Point, CellBlock, PlaceHash> blocks_;
};

} // namespace vivace::detail
