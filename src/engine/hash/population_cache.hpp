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
    PopulationCache(std::uint64_t memory, LeafReader read) : memory_(memory), read_(read) {}

    /// `numbering` changes whenever the ids of the tree's store come to mean other squares.
    /// Nothing if the tree is too large to be counted in this way.
    std::optional<Integer> population(const Tree& tree, std::uint64_t numbering);

private:
    struct Entry {
        NodeId id = 0;
        Integer count{};
    };

    Entry& find(NodeId id);
    /// False if the cache is full.
    bool keep(NodeId id, const Integer& count);
    void clear();

    std::uint64_t memory_;
    LeafReader read_;
    std::uint64_t numbering_ = 0;
    /// Open-addressed, and at most half full.
    std::vector<Entry> entries_;
    std::size_t used_ = 0;
    /// What the counts beyond 64 bits take.
    std::uint64_t large_bytes_ = 0;
};

} // namespace vivace::detail
