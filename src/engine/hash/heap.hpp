/// The node store as HashLife needs it: filled in batches, by several threads, within a budget.
///
/// While threads run, nothing moves. Each takes ids from a block of its own, and publishes a new
/// square by claiming an index slot. When one can get no more ids they all stop, and `make_room`
/// grows the store or, at the budget, collects garbage: it marks what is reachable and slides that
/// together in its old order, which keeps squares that are used together near each other.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/system/team.hpp"
#include "core/work.hpp"
#include "pattern/tree/node_store.hpp"

namespace vivace::detail {

/// The result of a node that some thread is computing.
constexpr NodeId result_claimed = no_result - 1;

/// A node with this as its last quarter is no square but a memo. Its result is the square that is
/// its first quarter, advanced by the odd step that its second quarter names.
constexpr NodeId memo_mark = no_result;

inline Quad memo_of(NodeId square, NodeId step_name) {
    return square == 0 ? Quad{} : Quad{square, step_name, 0, memo_mark};
}

/// A node with this as its last quarter is a pair of its first two (streams.hpp).
constexpr NodeId pair_mark = result_claimed;

/// Serial numbers that one thread may give to new squares.
struct NumberBlock {
    std::uint32_t next = 0;
    std::uint32_t end = 0;

    std::size_t left() const { return end - next; }
};

/// One thread's share of the heap.
struct Allowance {
    NumberBlock nodes;
    NumberBlock leaves;
};

/// The most squares that one call may add.
constexpr std::size_t most_added_at_once = 2304;

class SquareHeap {
public:
    /// Ids to keep, with their results. A collection renumbers them in place.
    using Roots = std::vector<std::span<NodeId>>;

    enum class Room : std::uint8_t { made, interrupted, exhausted };

    /// Nobody else may hold `store` by the time that it is changed.
    SquareHeap(std::shared_ptr<NodeStore> store, std::uint64_t budget);

    /// For reading only, and only while no thread runs.
    const std::shared_ptr<NodeStore>& store() const { return store_; }
    /// Changes whenever ids come to mean other squares.
    std::uint64_t numbering() const { return numbering_; }
    /// Whether a few leaves are arranged in many ways, as in a machine and not in chaos.
    bool is_top_heavy() const { return store_->node_count_ > 256 + (2 * store_->leaf_count_); }
    const Node* nodes() const { return nodes_; }
    /// Leaf `id` is `leaves()[id]`.
    const Leaf* leaves() const { return leaves_; }
    std::atomic_ref<NodeId> result(NodeId id) const { return std::atomic_ref(nodes_[id].result); }
    /// `result`, for a loop, which then need not read the nodes' address after each atomic.
    auto results() const {
        return [all = nodes_](NodeId id) { return std::atomic_ref(all[id].result); };
    }

    /// The threads that are using the heap, or null for one. They share its chores too.
    void set_team(Team* team) { team_ = team; }
    bool shared() const { return team_ != nullptr; }

    /// Tops up `allowance`. On `false`, every thread must stop for `make_room`.
    bool reserve(Allowance& allowance, std::size_t nodes, std::size_t leaves) {
        return (allowance.nodes.left() >= nodes && allowance.leaves.left() >= leaves) ||
               refill(allowance, nodes, leaves);
    }
    /// These find or make each square. Their cache misses overlap, so large batches are fastest.
    void add(std::span<const Quad> quads, NodeId* ids, Allowance& allowance) const;
    void add(std::span<const Leaf> leaves, NodeId* ids, Allowance& allowance) const;

    // The rest need all threads stopped, and every allowance given back.

    void give_back(Allowance& allowance);
    /// Makes the last `reserve` that failed succeed. If `work` stops, it ends as soon as the
    /// squares are whole.
    Room make_room(const Roots& roots, Work& work);
    /// Drops all that `roots` do not need, and returns the memory to the system.
    void shrink(const Roots& roots);
    /// For a store that may have served another run, under another rule.
    void forget_results();
    /// Lets go of the present store, untouched, for another.
    void adopt(std::shared_ptr<NodeStore> store);
    /// What `root` takes with its descendants.
    std::uint64_t bytes_under(NodeId root) const;

private:
    class Marks;
    struct Sizes {
        std::size_t nodes = 0;
        std::size_t leaves = 0;
    };

    bool refill(Allowance& allowance, std::size_t nodes, std::size_t leaves);
    /// Whether so many squares are within the budget, with indexes that hold them.
    bool affords(Sizes counts, Sizes slots) const;
    static Sizes slots_for(Sizes counts);
    void drop_indexes();
    bool grow();
    void grow_arena(std::size_t least_bytes);
    void keep_only(const Marks& marks, const Roots& roots, Work& work);
    bool finish_indexes(Work& work);

    std::shared_ptr<NodeStore> store_;
    Node* nodes_ = nullptr;
    Leaf* leaves_ = nullptr;
    std::uint64_t budget_;
    std::uint64_t numbering_ = 0;
    Team* team_ = nullptr;

    alignas(Pages::alignment) std::mutex refill_mutex_;
    /// What the reservations that failed were asking for.
    Sizes wanted_;
    /// Set while an index is being rebuilt: how many squares it holds so far.
    Sizes indexed_;
};

} // namespace vivace::detail
