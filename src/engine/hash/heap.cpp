// Growing the heap and collecting its garbage.
#include "engine/hash/heap.hpp"

#include <algorithm>
#include <bit>

#include <vivace/error.hpp>

#include "pattern/packed/bits.hpp"
#include "platform/pages.hpp"

namespace vivace::detail {
namespace {

/// Chores ask whether to go on after this many squares.
constexpr std::size_t squares_per_question = std::size_t{1} << 16U;

std::size_t slot_count_of(const SquareIndex& index) {
    return 2 * index.capacity();
}

/// Frees the old slots first, so that the two never take memory at once.
void replace_index(SquareIndex& index, std::size_t slot_count) {
    index = SquareIndex(2);
    index = SquareIndex(slot_count);
    // A fresh page that is read before it is written faults twice, and the second time interrupts
    // every thread. Beyond this size, writing to each first would hold up Ctrl-C.
    constexpr std::size_t most_touched = std::size_t{256} << 20U;
    constexpr std::size_t page = 4096;
    for (std::size_t at = 0; at < std::min(index.slots.size(), most_touched); at += page) {
        index.slots.as<char>()[at] = 0;
    }
}

} // namespace

/// A set of serial numbers that can say how many of its members precede any one.
class RankedSet {
public:
    explicit RankedSet(std::size_t size) : words_(words_for(static_cast<std::int64_t>(size))) {
        insert(0);
    }

    bool contains(std::size_t number) const {
        return ((words_[number / word_bits] >> (number % word_bits)) & 1U) != 0;
    }
    /// Whether it is new.
    bool insert(std::size_t number) {
        if (contains(number)) {
            return false;
        }
        words_[number / word_bits] |= Word{1} << (number % word_bits);
        ++size_;
        return true;
    }
    std::size_t size() const { return size_; }

    /// Call it after the last `insert`, and before `rank`.
    void count_ranks() {
        std::uint32_t before = 0;
        ranks_.reserve(words_.size());
        for (const Word word : words_) {
            ranks_.push_back(before);
            before += count_in_fields(word, low_halves.size());
        }
    }
    NodeId rank(std::size_t number) const {
        const Word lower =
            words_[number / word_bits] & low_bits(static_cast<std::int64_t>(number % word_bits));
        return static_cast<NodeId>(ranks_[number / word_bits] +
                                   count_in_fields(lower, low_halves.size()));
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            for (Word rest = words_[i]; rest != 0; rest &= rest - 1) {
                visit((i * word_bits) + std::countr_zero(rest));
            }
        }
    }

private:
    std::vector<Word> words_;
    std::vector<std::uint32_t> ranks_;
    std::size_t size_ = 0;
};

/// The squares that a collection keeps.
class SquareHeap::Marks {
public:
    explicit Marks(const SquareHeap& heap)
        : all_(heap.nodes_), nodes_(heap.store_->node_count_), leaves_(heap.store_->leaf_count_) {}

    const RankedSet& nodes() const { return nodes_; }
    const RankedSet& leaves() const { return leaves_; }
    Sizes sizes() const { return {nodes_.size(), leaves_.size()}; }

    /// Marks the roots, their results, and all their descendants; with `all_results`, the results
    /// of those too. Returns false if interrupted.
    bool mark(const Roots& roots, bool all_results, Work& work) {
        for (const std::span<NodeId> ids : roots) {
            for (const NodeId id : ids) {
                reach(id);
                reach(id > 0 ? all_[id].result : 0);
            }
        }
        for (std::size_t visited = 1; !pending_.empty(); ++visited) {
            const Node& node = all_[pending_.back()];
            pending_.pop_back();
            for (std::size_t q = 0; q < real_quarters(node); ++q) {
                reach(node.quarters[q]);
            }
            reach(all_results ? node.result : 0);
            if (visited % squares_per_question == 0 && !work.goes_on()) {
                return false;
            }
        }
        nodes_.count_ranks();
        leaves_.count_ranks();
        return true;
    }

    NodeId renumbered(NodeId id) const { return id < 0 ? -leaves_.rank(-id) : nodes_.rank(id); }

    Node renumbered(const Node& old) const {
        Node node = old;
        for (std::size_t q = 0; q < real_quarters(old); ++q) {
            node.quarters[q] = renumbered(old.quarters[q]);
        }
        if (old.result < result_claimed) {
            const bool kept =
                old.result < 0 ? leaves_.contains(-old.result) : nodes_.contains(old.result);
            node.result = kept ? renumbered(old.result) : no_result;
        }
        return node;
    }

private:
    static std::size_t real_quarters(const Node& node) {
        return node.quarters.back() == memo_mark ? 1 : node.quarters.back() == pair_mark ? 2 : 4;
    }

    void reach(NodeId id) {
        if (id < 0) {
            leaves_.insert(-id);
        } else if (id < result_claimed && nodes_.insert(id)) {
            __builtin_prefetch(&all_[id]);
            pending_.push_back(id);
        }
    }

    const Node* all_;
    RankedSet nodes_;
    RankedSet leaves_;
    std::vector<NodeId> pending_;
};

SquareHeap::SquareHeap(std::shared_ptr<NodeStore> store, std::uint64_t budget) : budget_(budget) {
    adopt(std::move(store));
}

void SquareHeap::adopt(std::shared_ptr<NodeStore> store) {
    store_ = std::move(store);
    nodes_ = store_->nodes();
    leaves_ = store_->empty_leaf();
    indexed_ = {};
    ++numbering_;
}

void SquareHeap::forget_results() {
    for (Node& node : std::span(nodes_, store_->node_count_).subspan(1)) {
        node.result = no_result;
    }
    drop_indexes();
}

/// The next `make_room` builds them again.
void SquareHeap::drop_indexes() {
    indexed_ = {1, 1};
    store_->node_index_ = SquareIndex(2);
    store_->leaf_index_ = SquareIndex(2);
}

bool SquareHeap::affords(Sizes counts, Sizes slots) const {
    const std::uint64_t bytes = (counts.nodes * sizeof(Node)) + (counts.leaves * sizeof(Leaf)) +
                                ((slots.nodes + slots.leaves) * sizeof(std::uint32_t));
    return bytes <= budget_ && std::max(counts.nodes, counts.leaves) <= most_squares;
}

SquareHeap::Sizes SquareHeap::slots_for(Sizes counts) {
    return {std::bit_ceil(2 * counts.nodes), std::bit_ceil(2 * counts.leaves)};
}

bool SquareHeap::refill(Allowance& allowance, std::size_t nodes, std::size_t leaves) {
    const std::scoped_lock lock(refill_mutex_);
    NodeStore& store = *store_;
    // A block is a small share of the squares so far, so little is lost when one is abandoned.
    const auto block_size = [](const NumberBlock& block, std::size_t needed, std::size_t count) {
        constexpr std::size_t largest_surplus = 8192;
        return block.left() >= needed ? 0 : needed + std::min(count / 64, largest_surplus);
    };
    const Sizes more = {block_size(allowance.nodes, nodes, store.node_count_),
                        block_size(allowance.leaves, leaves, store.leaf_count_)};
    const Sizes counts = {store.node_count_ + more.nodes, store.leaf_count_ + more.leaves};
    if (indexed_.nodes != 0 || indexed_.leaves != 0 ||
        counts.nodes > store.node_index_.capacity() ||
        counts.leaves > store.leaf_index_.capacity() ||
        (counts.nodes * sizeof(Node)) + (counts.leaves * sizeof(Leaf)) > store.arena_.size() ||
        !affords(counts, {slot_count_of(store.node_index_), slot_count_of(store.leaf_index_)})) {
        // A worker that starts again may hold as much as it does now by the time that it is here.
        wanted_ = {wanted_.nodes + std::max(nodes, more.nodes) + allowance.nodes.left(),
                   wanted_.leaves + std::max(leaves, more.leaves) + allowance.leaves.left()};
        return false;
    }
    Allowance spent = {more.nodes != 0 ? allowance.nodes : NumberBlock{},
                       more.leaves != 0 ? allowance.leaves : NumberBlock{}};
    give_back(spent);
    const auto take = [](NumberBlock& block, std::size_t size, std::size_t& count) {
        if (size != 0) {
            block = {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(count + size)};
            count += size;
        }
    };
    take(allowance.nodes, more.nodes, store.node_count_);
    take(allowance.leaves, more.leaves, store.leaf_count_);
    return true;
}

void SquareHeap::give_back(Allowance& allowance) {
    if (allowance.nodes.end == store_->node_count_) {
        store_->node_count_ = allowance.nodes.next;
    } else {
        std::fill_n(nodes_ + allowance.nodes.next, allowance.nodes.left(), Node{});
    }
    if (allowance.leaves.end == store_->leaf_count_) {
        store_->leaf_count_ = allowance.leaves.next;
    } else if (allowance.leaves.left() != 0) {
        std::fill_n(leaves_ + 1 - allowance.leaves.end, allowance.leaves.left(), Leaf{});
    }
    allowance = {};
}

SquareHeap::Room SquareHeap::make_room(const Roots& roots, Work& work) {
    if (!grow()) {
        // Results are worth keeping, unless they leave so little room that we would soon be back.
        const auto fits = [&](const Marks& marks, std::size_t quarters_more) {
            const Sizes kept = marks.sizes();
            const Sizes counts = {kept.nodes + (kept.nodes * quarters_more / 4) + wanted_.nodes,
                                  kept.leaves + (kept.leaves * quarters_more / 4) + wanted_.leaves};
            return affords(counts, slots_for(counts));
        };
        Marks marks(*this);
        if (!marks.mark(roots, true, work)) {
            return Room::interrupted;
        }
        if (!fits(marks, 2)) {
            marks = Marks(*this);
            if (!marks.mark(roots, false, work)) {
                return Room::interrupted;
            }
        }
        keep_only(marks, roots, work);
        if (!fits(marks, 1) || !grow()) {
            wanted_ = {};
            return Room::exhausted;
        }
    }
    wanted_ = {};
    return finish_indexes(work) ? Room::made : Room::interrupted;
}

bool SquareHeap::grow() {
    NodeStore& store = *store_;
    const auto with_surplus = [](std::size_t count, std::size_t wanted) {
        return count + (count / 32) + wanted;
    };
    const Sizes counts = {with_surplus(store.node_count_, wanted_.nodes),
                          with_surplus(store.leaf_count_, wanted_.leaves)};
    const Sizes old = {slot_count_of(store.node_index_), slot_count_of(store.leaf_index_)};
    const Sizes least = slots_for(counts);
    Sizes slots = {std::max(old.nodes, least.nodes), std::max(old.leaves, least.leaves)};
    if (!affords(counts, slots)) {
        return false;
    }
    // An index that is small anyway grows twice over, which halves the work of refilling it.
    const auto hastened = [&](std::size_t count, std::size_t old_count) {
        constexpr std::size_t small_index = std::size_t{1} << 19U;
        return count != old_count && count <= std::min<std::size_t>(small_index, budget_ / 256)
                   ? 2 * count
                   : count;
    };
    if (const Sizes more = {hastened(slots.nodes, old.nodes), hastened(slots.leaves, old.leaves)};
        affords(counts, more)) {
        slots = more;
    }
    grow_arena((counts.nodes * sizeof(Node)) + ((counts.leaves + 1) * sizeof(Leaf)));
    if (slots.nodes != old.nodes) {
        indexed_.nodes = 1;
        replace_index(store.node_index_, slots.nodes);
    }
    if (slots.leaves != old.leaves) {
        indexed_.leaves = 1;
        replace_index(store.leaf_index_, slots.leaves);
    }
    return true;
}

void SquareHeap::grow_arena(std::size_t least_bytes) {
    if (least_bytes <= store_->arena_.size()) {
        return;
    }
    // A small job stays on the heap. A larger one gets addresses for its whole budget, which cost
    // nothing until they are used, and then never has to move.
    constexpr std::size_t largest_small_arena = std::size_t{1} << 20U;
    std::size_t bytes = 3 * least_bytes;
    if (bytes > largest_small_arena) {
        bytes = std::max(least_bytes, std::min<std::size_t>(budget_, most_squares * sizeof(Leaf))) +
                sizeof(Leaf);
    }
    for (; store_->arena_.size() < least_bytes; bytes /= 2) {
        try {
            store_->resize_arena(bytes);
        } catch (const MemoryError&) {
            if (bytes < 4 * least_bytes) {
                throw;
            }
        }
    }
    nodes_ = store_->nodes();
    leaves_ = store_->empty_leaf();
}

void SquareHeap::keep_only(const Marks& marks, const Roots& roots, Work& work) {
    NodeStore& store = *store_;
    // Stopping halfway would lose the cells, but the asker may want to be asked.
    const auto next = [&](std::size_t& count) {
        if (++count % squares_per_question == 0) {
            work.goes_on();
        }
    };
    store.node_count_ = 0;
    marks.nodes().for_each([&](std::size_t number) {
        nodes_[store.node_count_] = marks.renumbered(nodes_[number]);
        next(store.node_count_);
    });
    store.leaf_count_ = 0;
    marks.leaves().for_each([&](std::size_t number) {
        *(leaves_ - store.leaf_count_) = *(leaves_ - number);
        next(store.leaf_count_);
    });
    for (const std::span<NodeId> ids : roots) {
        for (NodeId& id : ids) {
            id = marks.renumbered(id);
        }
    }
    platform::release_pages(nodes_ + store.node_count_, leaves_ + 1 - store.leaf_count_);
    ++numbering_;
    drop_indexes();
}

bool SquareHeap::finish_indexes(Work& work) {
    const auto finish = [&](std::size_t& done, std::size_t count, auto enter) {
        while (done != 0) {
            const std::size_t hands = shared() ? team_->size() : 1;
            const std::size_t last = std::min(done + (4 * hands * squares_per_question), count);
            if (shared() && last - done >= squares_per_question) {
                const auto border = [&](std::size_t part) {
                    return done + ((last - done) * part / hands);
                };
                team_->run([&](int member) {
                    (*store_.*enter)(border(member), border(member + 1), true);
                });
            } else {
                (*store_.*enter)(done, last, false);
            }
            done = last == count ? 0 : last;
            if (done != 0 && !work.goes_on()) {
                return false;
            }
        }
        return true;
    };
    return finish(indexed_.nodes, store_->node_count_, &NodeStore::index_nodes) &&
           finish(indexed_.leaves, store_->leaf_count_, &NodeStore::index_leaves);
}

void SquareHeap::shrink(const Roots& roots) {
    Work work = Work::unstoppable();
    Marks marks(*this);
    marks.mark(roots, false, work);
    keep_only(marks, roots, work);
}

std::uint64_t SquareHeap::bytes_under(NodeId root) const {
    Marks marks(*this);
    Work work = Work::unstoppable();
    marks.mark({std::span(&root, 1)}, false, work);
    return (marks.sizes().nodes * sizeof(Node)) + (marks.sizes().leaves * sizeof(Leaf));
}

} // namespace vivace::detail
