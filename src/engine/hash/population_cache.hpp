/// The populations of squares, kept from one query to the next, so that a run that is watched
/// counts only the squares that are new.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pattern/tree/tree.hpp"

namespace vivace::detail {

class PopulationCache {
public:
    /// `read` is null for ordinary leaves.
    PopulationCache(std::uint64_t memory, LeafReader read)
        : most_entries_(memory / (2 * sizeof(Entry))), read_(read) {}

    /// `numbering` changes whenever the ids of the tree's store come to mean other squares.
    /// Nothing if the tree is too deep or too large to be counted in this way.
    std::optional<std::uint64_t> population(const Tree& tree, std::uint64_t numbering);

private:
    struct Entry {
        NodeId id = 0;
        std::uint64_t count = 0;
    };

    /// Nothing if the count passes 64 bits, or the cache is full.
    std::optional<std::uint64_t> count(const NodeStore& store, NodeId id, Level level);
    Entry& find(NodeId id);
    bool make_room();

    std::uint64_t most_entries_;
    LeafReader read_;
    std::uint64_t numbering_ = 0;
    /// Open-addressed, and at most half full.
    std::vector<Entry> entries_;
    std::size_t used_ = 0;
};

} // namespace vivace::detail
