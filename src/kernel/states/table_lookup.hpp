/// Runs a table that is too large for a decision tree, in memory that follows its lines.
///
/// Each input and state has a bit for every line that could take it there, so a few ANDs leave few
/// lines to try. A pattern meets the same neighbourhoods again and again, and their results are
/// kept in a cache that all threads share.
#pragma once

#include <atomic>

#include "core/rule/tree/table.hpp"

namespace vivace::detail {

struct CellPatch;

class TableLookup {
public:
    explicit TableLookup(TableRule table);

    void step(const CellPatch& patch) const;

private:
    int next(const TableCells& cells) const;
    int search(const TableCells& cells) const;
    std::size_t row_of(std::size_t input, std::size_t state) const {
        return ((input * table_.states) + state) * words_;
    }

    TableRule table_;
    std::size_t words_;
    std::vector<std::uint64_t> candidates_;
    mutable std::vector<std::atomic<std::uint64_t>> cache_;
};

} // namespace vivace::detail
