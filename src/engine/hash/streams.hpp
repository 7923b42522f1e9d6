/// HashLife that keeps opposed streams of gliders apart, after Adam P. Goucher's StreamLife.
///
/// Where two streams pass each other, plain HashLife meets every pairing of a piece of one with a
/// piece of the other. So the cells are kept as two layers: those that *rise*, travelling NW, N, NE
/// or E, and all others. Where the layers of a square only pass each other (motion.hpp), each is
/// advanced alone, by a plain `Worker`. Elsewhere the usual recursion runs on both at once, down to
/// tiles, where they are merged, advanced and sorted again. Only their union has a meaning.
///
/// A *pair* is a node that names a square of each layer, and whose result is another pair. The
/// recursion goes by batches, as in worker.hpp, but on one thread and on the call stack: to stop it
/// unwinds, and it finds its place again through the results.
#pragma once

#include "engine/hash/motion.hpp"
#include "engine/hash/root.hpp"
#include "engine/hash/worker.hpp"

namespace vivace::detail {

class StreamWorker {
public:
    /// Each level takes a little of the call stack.
    static constexpr Level highest_level = 200;

    explicit StreamWorker(SharedWork& shared)
        : shared_(shared), heap_(shared.heap), motion_(shared) {}

    /// Replaces `root`, whose second layer rises, by its result for the shared step. False if it
    /// was stopped first, by the lookout or by `out_of_room`.
    bool advance(Layers& root, Level level);

    /// Drops what is unfinished. The results so far stay in the heap.
    void abandon();
    /// What was in hand when it stopped, and is worth keeping.
    std::span<NodeId> ids() { return stack_; }

private:
    using Span = Worker::Span;

    // These return false to unwind. Each works on the stack from `first` to its top.
    bool solve(Level level, Span span, std::size_t first);
    bool compute(Level level, Span span, std::size_t first);
    bool advance_apart(Level level, Span span, std::size_t first);
    bool advance_tiles(Span span, std::size_t first);
    bool advance_by_parts(Level level, Span span, std::size_t first);
    bool run_layers(Level level, Span span, std::size_t first);

    bool reserve(std::size_t nodes, std::size_t leaves);
    /// The pair that a square of a batch stands for.
    NodeId pair_in(NodeId claimed, Span span) const;
    NodeId layer_of(NodeId pair, std::size_t layer) const;
    /// Pushes the pairs that the first `count` of `layers_` make.
    void push_pairs(std::size_t count);
    /// The top `count` of the stack are the results of the `count` below. Pops both.
    void publish(std::size_t count);
    Worker& plain() { return *shared_.workers.front(); }

    SharedWork& shared_;
    SquareHeap& heap_;
    MotionTable motion_;
    std::vector<NodeId> stack_;
    /// The squares that are being computed, and some that are done.
    std::vector<NodeId> claimed_;
    std::uint64_t next_question_ = 0;

    std::array<std::array<NodeId, most_added_at_once>, 2> layers_{};
    std::array<Quad, most_added_at_once> quads_{};
    std::array<Quad, largest_batch> corners_{};
    std::array<NodeId, 5 * largest_batch> middles_{};
    alignas(Pages::alignment) std::array<Leaf, 4 * largest_batch> merged_{};
    alignas(Pages::alignment) std::array<std::array<Leaf, largest_batch>, 2> centres_{};
};

} // namespace vivace::detail
