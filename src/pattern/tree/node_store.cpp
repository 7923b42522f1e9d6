#include "pattern/tree/node_store.hpp"

#include <algorithm>
#include <atomic>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "platform/pages.hpp"

namespace vivace::detail {
namespace {

constexpr std::size_t first_arena_bytes = 2048;
constexpr std::size_t first_slot_count = 64;

void enter(const SquareIndex& index, std::uint32_t hash, std::uint32_t number, bool shared) {
    for (std::uint32_t place = hash;; ++place) {
        const std::atomic_ref slot(index.slots.as<std::uint32_t>()[place & index.mask]);
        std::uint32_t seen = slot.load(std::memory_order_relaxed);
        if (seen == 0 && !shared) {
            slot.store(index.entry(hash, number), std::memory_order_relaxed);
            return;
        }
        if (seen == 0 && slot.compare_exchange_strong(seen, index.entry(hash, number))) {
            return;
        }
    }
}

/// Fetches slots ahead of their use. Empty squares are gaps that the hash engine has left.
template <class Square, class SquareAt>
void fill_index(SquareIndex& index, std::size_t first, std::size_t last, bool shared,
                const SquareAt& square_at) {
    constexpr std::size_t lead = 32;
    std::array<std::uint32_t, lead> hashes{};
    const std::uint32_t empty_hash = hash_of(Square{});
    for (std::size_t ahead = first; ahead < last + lead; ++ahead) {
        std::uint32_t& hash = hashes[ahead % lead];
        const std::size_t number = ahead - lead;
        if (ahead >= first + lead && (hash != empty_hash || square_at(number) != Square{})) {
            enter(index, hash, static_cast<std::uint32_t>(number), shared);
        }
        if (ahead < last) {
            hash = hash_of(square_at(ahead));
            __builtin_prefetch(index.slots.as<std::uint32_t>() + (hash & index.mask), 1);
        }
    }
}

/// Gives the old pages back as it goes, so that the squares are never held twice.
template <class Square>
void move_squares(Square* from, std::size_t count, Square* to) {
    constexpr std::size_t at_once = (std::size_t{4} << 20U) / sizeof(Square);
    for (; count > at_once; count -= at_once, from += at_once) {
        to = std::copy_n(from, at_once, to);
        platform::release_pages(from, from + at_once);
    }
    std::copy_n(from, count, to);
}

} // namespace

NodeStore::NodeStore()
    : arena_(first_arena_bytes), node_index_(first_slot_count), leaf_index_(first_slot_count) {}

NodeId NodeStore::add(const Leaf& leaf) {
    if (leaf == Leaf{}) {
        return 0;
    }
    const Leaf copy = leaf; // It may be one of ours, which are about to move.
    make_room();
    const std::uint32_t hash = hash_of(copy);
    std::uint32_t& slot = leaf_index_.find(
        hash, [&](std::uint32_t number) { return *(empty_leaf() - number) == copy; });
    if (slot == 0) {
        *(empty_leaf() - leaf_count_) = copy;
        slot = leaf_index_.entry(hash, static_cast<std::uint32_t>(leaf_count_++));
    }
    return -static_cast<NodeId>(slot & leaf_index_.mask);
}

NodeId NodeStore::add(Quad quarters) {
    if (quarters == Quad{}) {
        return 0;
    }
    make_room();
    const std::uint32_t hash = hash_of(quarters);
    std::uint32_t& slot = node_index_.find(
        hash, [&](std::uint32_t number) { return nodes()[number].quarters == quarters; });
    if (slot == 0) {
        nodes()[node_count_] = {quarters, no_result};
        slot = node_index_.entry(hash, static_cast<std::uint32_t>(node_count_++));
    }
    return static_cast<NodeId>(slot & node_index_.mask);
}

std::uint64_t NodeStore::bytes() const {
    return arena_used() + node_index_.slots.size() + leaf_index_.slots.size();
}

void NodeStore::make_room() {
    const bool arena_full = arena_used() + sizeof(Leaf) > arena_.size();
    const bool nodes_full = node_count_ >= node_index_.capacity();
    const bool leaves_full = leaf_count_ >= leaf_index_.capacity();
    const std::size_t more_slots =
        (nodes_full ? node_index_.slots.size() : 0) + (leaves_full ? leaf_index_.slots.size() : 0);
    charge_.cover(bytes() + more_slots, "the pattern's quadtree");
    if (std::max(node_count_, leaf_count_) >= most_squares) {
        throw MemoryError("the pattern's quadtree needs more than 2^30 different squares");
    }
    if (arena_full) {
        resize_arena(2 * arena_.size());
    }
    if (nodes_full) {
        node_index_ = SquareIndex(std::bit_ceil(2 * (node_count_ + 1)));
        index_nodes(1, node_count_, false);
    }
    if (leaves_full) {
        leaf_index_ = SquareIndex(std::bit_ceil(2 * (leaf_count_ + 1)));
        index_leaves(1, leaf_count_, false);
    }
}

void NodeStore::resize_arena(std::size_t bytes) {
    Pages arena(bytes / sizeof(Leaf) * sizeof(Leaf));
    move_squares(nodes(), node_count_, arena.as<Node>());
    move_squares(empty_leaf() + 1 - leaf_count_, leaf_count_,
                 arena.as<Leaf>() + (bytes / sizeof(Leaf)) - leaf_count_);
    arena_ = std::move(arena);
}

void NodeStore::index_nodes(std::size_t first, std::size_t last, bool shared) {
    fill_index<Quad>(
        node_index_, first, last, shared,
        [all = nodes()](std::size_t number) -> const Quad& { return all[number].quarters; });
}

void NodeStore::index_leaves(std::size_t first, std::size_t last, bool shared) {
    fill_index<Leaf>(
        leaf_index_, first, last, shared,
        [empty = empty_leaf()](std::size_t number) -> const Leaf& { return *(empty - number); });
}

} // namespace vivace::detail
