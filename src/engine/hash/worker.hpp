/// One thread's part in a step of HashLife.
///
/// A square of level k determines its centre, a square of level k - 1, for 2^(k-2) generations.
/// That is its result. To find it, cut the square into nine overlapping ones of level k - 1 and
/// take their results; group those into four and take their results; join the four. Every result is
/// remembered in its node, so whatever repeats in space or time is computed once.
///
/// Any shorter step goes the same way. The first half is taken whole or not at all, as one bit of
/// the step says, and the second half takes the rest. These results live in memo nodes.
///
/// The time goes to cache misses, so the recursion is made over batches: all the squares of a batch
/// are cut up together, their parts looked up together, and those with no result yet form the next
/// batches. Its stack is explicit, so any depth is safe, and a worker can stop between any two
/// moves, have its ids renumbered by a collection, and go on.
///
/// A worker claims a node before computing it. One that has nothing to do, or waits for a claimed
/// node, asks for work, and is offered the far half of someone's list. It takes only squares below
/// those that it holds, so the lowest claim can always proceed and nothing deadlocks.
#pragma once

#include <atomic>
#include <limits>
#include <memory>
#include <vector>

#include <vivace/integer.hpp>

#include "engine/hash/heap.hpp"
#include "engine/hash/lookout.hpp"
#include "engine/hash/tiles.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {

class Worker;

/// A number of generations, and what its parts need.
struct HashStep {
    Integer generations;
    bool from_odd_generation = false;
    /// Tells this step's memo nodes from those of others.
    NodeId name = 0;
    /// The position of the lowest set bit of `generations`.
    Level lowest_bit = 0;

    /// What falls to a tile: its full time, or else the rest of the step.
    unsigned of_tile(bool full) const {
        return full ? tile_generations : (generations % tile_generations).to_int64();
    }
};

/// Of the nine overlapping parts of a square, the five that straddle its `quarters`.
inline void list_straddling(const Node* nodes, const Quad& quarters, Quad* five) {
    const Quad nw = nodes[quarters[0]].quarters;
    const Quad ne = nodes[quarters[1]].quarters;
    const Quad sw = nodes[quarters[2]].quarters;
    const Quad se = nodes[quarters[3]].quarters;
    five[0] = {nw[1], ne[0], nw[3], ne[2]};
    five[1] = {nw[2], nw[3], sw[0], sw[1]};
    five[2] = {nw[3], ne[2], sw[1], se[0]};
    five[3] = {ne[2], ne[3], se[0], se[1]};
    five[4] = {sw[1], se[0], sw[3], se[2]};
}

/// All nine, in reading order.
inline void list_nine(const Quad& quarters, const NodeId* five, NodeId* nine) {
    const std::array all = {quarters[0], five[0],     quarters[1], five[1],    five[2],
                            five[3],     quarters[2], five[4],     quarters[3]};
    std::memcpy(nine, all.data(), sizeof all);
}

/// The most squares that a worker computes together.
constexpr std::size_t largest_batch = most_added_at_once / 9;

/// What the workers share. It changes only while they are stopped, but for the atomics and
/// what only the leader uses.
struct SharedWork {
    /// How many have been computed, ever.
    std::uint64_t results() const;
    /// For the leader to ask, every few microseconds.
    bool goes_on();

    SquareHeap& heap;
    TileAdvancer advance_tiles;
    HashStep step{};
    std::size_t batch_size = largest_batch;
    std::vector<std::unique_ptr<Worker>> workers{};

    alignas(Pages::alignment) Lookout lookout{};
    /// The results that a `StreamWorker` has computed.
    std::uint64_t pair_results = 0;

    alignas(Pages::alignment) std::atomic<bool> stop = false;
    std::atomic<bool> out_of_room = false;
    /// How many workers are asking for work.
    alignas(Pages::alignment) std::atomic<int> idle_workers = 0;
};

class Worker {
public:
    explicit Worker(SharedWork& shared) : shared_(shared), heap_(shared.heap) {}

    /// How far to advance a square: not at all, by the rest of the step, or by its full time.
    enum class Span : std::uint8_t { none, partial, full };

    /// Sets out to advance at most `most_added_at_once` squares.
    void begin(std::span<const NodeId> squares, Level level, Span span);
    bool finished() const { return frames_.empty(); }
    const NodeId* results() const { return stack_.data(); }

    /// How far the nine parts of a square go, and then the four.
    Span first_half(Level level, Span span) const {
        return span == Span::full || shared_.step.generations.bit(level - 3) ? Span::full
                                                                             : Span::none;
    }
    Span second_half(Level level, Span span) const {
        return span == Span::full || shared_.step.lowest_bit < level - 3 ? span : Span::none;
    }

    static constexpr std::uint64_t to_the_end = std::numeric_limits<std::uint64_t>::max();
    /// Works until all are told to stop. It tells them so when it has finished, when the lookout
    /// says so, or once its own `work` has reached `most_work`.
    void lead(std::uint64_t most_work = to_the_end);
    /// Does what is offered until all are told to stop.
    void help();

    /// Drops what is unfinished. The results so far stay in the heap.
    void abandon();
    /// Every id that this worker holds.
    std::span<NodeId> ids() { return {stack_.data(), top_}; }
    Allowance& allowance() { return allowance_; }
    /// The number of results computed, ever.
    std::uint64_t work() const { return work_.load(std::memory_order_relaxed); }

private:
    enum class Move : std::uint8_t { open, pick, regroup, join };

    /// A list of squares to be replaced by their results. On the stack it is followed by those that
    /// had none, then by the batch in hand, then by the list of the next frame.
    struct Frame {
        Level level = 0;
        Span span = Span::full;
        Move move = Move::open;
        /// Offered by another worker, so nobody here waits for the results.
        bool for_another = false;
        std::size_t list = 0;
        std::size_t missing = 0;
        std::size_t next_missing = 0;
        /// From here on, the missing have been offered to others.
        std::size_t offered = 0;
        std::size_t batch = 0;
        std::size_t parts = 0;
    };

    /// Work on offer. `wanted_below` is a level while the owner asks, and whoever clears it must
    /// fill the rest in and set `full`.
    struct alignas(Pages::alignment) Inbox {
        static constexpr std::size_t capacity = most_added_at_once / 2;

        std::atomic<Level> wanted_below = 0;
        std::atomic<bool> full = false;
        Span span = Span::full;
        Level level = 0;
        std::uint32_t count = 0;
        std::array<NodeId, capacity> ids{};
    };

    void move();
    // Each move returns false, having changed nothing, if the heap has no room for it.
    bool open(Frame& frame);
    bool pick(Frame& frame);
    bool regroup(Frame& frame);
    bool join(Frame& frame);

    void call(Level level, Span span, std::size_t list, std::size_t count);
    bool take_centres(const Frame& frame);
    std::size_t claim_batch(Frame& frame, std::size_t most);
    void gather_quads(const Frame& frame);
    void advance_tiles(const Frame& frame);
    void split(Frame& frame);
    void publish(const Frame& frame, const NodeId* results);
    void close(const Frame& frame);

    // In worker_sharing.cpp.
    bool others_have_finished(const Frame& frame) const;
    void offer_work();
    bool offer(Frame& frame, std::size_t kept);
    void ask_for_work(const Frame* waiting);

    SharedWork& shared_;
    SquareHeap& heap_;
    Allowance allowance_;
    std::vector<Frame> frames_;
    std::vector<NodeId> stack_;
    std::size_t top_ = 0;
    std::atomic<std::uint64_t> work_ = 0;
    /// A rough count of the cost of the moves since the leader last asked whether to go on.
    std::size_t effort_ = 0;
    std::array<Quad, largest_batch> batch_quads_;
    std::array<Quad, most_added_at_once> quads_;
    std::array<NodeId, most_added_at_once> ids_;
    alignas(Pages::alignment) std::array<Leaf, largest_batch> leaves_;
    Inbox inbox_;
};

} // namespace vivace::detail
