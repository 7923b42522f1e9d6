// Finding and making squares: where HashLife spends most of its time.
#include <algorithm>

#include "engine/hash/heap.hpp"

namespace vivace::detail {
namespace {

/// Looks a batch up in sweeps that have no branches, each of which fetches what the next will read:
/// the slots, then the squares that they name. What is left is nearly all new, so the branches of
/// the last sweep are predictable. `place(number)` is where a square lies, and
/// `create(number, square)` puts one there.
template <class Square, class Place, class Create>
void find_or_add(std::span<const Square> squares, const SquareIndex& index, NumberBlock& block,
                 bool shared, NodeId* ids, int sign, const Place place, const Create create) {
    struct Lookup {
        std::uint32_t hash;
        std::uint32_t position;
    };
    constexpr std::uint32_t first_probes = 3;
    std::array<Lookup, most_added_at_once + 1> lookups;
    auto* const slots = index.slots.as<std::uint32_t>();
    const std::uint32_t mask = index.mask;
    const auto slot = [&](std::uint32_t at) { return std::atomic_ref(slots[at & mask]); };

    std::size_t count = 0;
    for (std::uint32_t i = 0; i < squares.size(); ++i) {
        const std::uint32_t hash = hash_of(squares[i]);
        __builtin_prefetch(&slots[hash & mask]);
        __builtin_prefetch(&slots[(hash + first_probes - 1) & mask]); // It may be in the next line.
        ids[i] = 0;
        lookups[count] = {hash, i};
        count += is_empty(squares[i]) ? 0 : 1;
    }
    for (const auto [hash, position] : std::span(lookups).first(count)) {
        // Without the rest of the hash, an entry that had it is a number, and any other is larger.
        std::uint32_t likely = mask + 1;
#pragma GCC unroll 3
        for (std::uint32_t i = 0; i < first_probes; ++i) {
            likely =
                std::min(likely, slot(hash + i).load(std::memory_order_acquire) ^ (hash & ~mask));
        }
        likely &= mask;
        ids[position] = sign * static_cast<NodeId>(likely);
        const Square* const square = place(likely);
        __builtin_prefetch(square);
        __builtin_prefetch(reinterpret_cast<const char*>(square + 1) -
                           (sizeof(Square) > sizeof(Node) ? 1 : 0));
    }
    std::size_t unfound = 0;
    for (const Lookup lookup : std::span(lookups).first(count)) {
        const Square& likely = *place(sign * ids[lookup.position]);
        lookups[unfound] = lookup;
        unfound += same_square(likely, squares[lookup.position]) ? 0 : 1;
    }
    std::uint32_t next = block.next;
    for (const auto [hash, position] : std::span(lookups).first(unfound)) {
        const Square& square = squares[position];
        std::uint32_t entry = 0;
        for (std::uint32_t at = hash;; ++at) {
            entry = slot(at).load(std::memory_order_acquire);
            if (entry == 0) {
                create(next, square);
                const std::uint32_t fresh = (hash & ~mask) | next;
                if (!shared) {
                    slot(at).store(fresh, std::memory_order_relaxed);
                }
                if (!shared ||
                    slot(at).compare_exchange_strong(entry, fresh, std::memory_order_acq_rel)) {
                    entry = next++;
                    break;
                }
            }
            if ((entry ^ hash) <= mask && same_square(*place(entry & mask), square)) {
                break;
            }
        }
        ids[position] = sign * static_cast<NodeId>(entry & mask);
    }
    block.next = next;
}

} // namespace

void SquareHeap::add(std::span<const Quad> quads, NodeId* ids, Allowance& allowance) const {
    Node* const all = nodes_;
    find_or_add(
        quads, store_->node_index_, allowance.nodes, shared(), ids, 1,
        [all](std::uint32_t number) { return &all[number].quarters; },
        [all](std::uint32_t number, const Quad& quad) { all[number] = {quad, no_result}; });
}

void SquareHeap::add(std::span<const Leaf> leaves, NodeId* ids, Allowance& allowance) const {
    Leaf* const empty = leaves_;
    find_or_add(
        leaves, store_->leaf_index_, allowance.leaves, shared(), ids, -1,
        [empty](std::uint32_t number) { return empty - number; },
        [empty](std::uint32_t number, const Leaf& leaf) { *(empty - number) = leaf; });
}

} // namespace vivace::detail
