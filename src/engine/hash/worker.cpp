#include "engine/hash/worker.hpp"

#include <algorithm>

namespace vivace::detail {

std::uint64_t SharedWork::results() const {
    std::uint64_t total = pair_results;
    for (const auto& worker : workers) {
        total += worker->work();
    }
    return total;
}

bool SharedWork::goes_on() {
    if (lookout.is_due()) {
        lookout.look(results());
    }
    return !lookout.has_said_stop();
}

void Worker::begin(std::span<const NodeId> squares, Level level, Span span) {
    call(level, span, 0, squares.size());
    std::ranges::copy(squares, stack_.begin());
}

void Worker::abandon() {
    for (const Frame& frame : frames_) {
        if (frame.move == Move::regroup || frame.move == Move::join) {
            for (std::size_t i = frame.batch; i < frame.parts; ++i) {
                heap_.result(stack_[i]).store(no_result, std::memory_order_relaxed);
            }
        }
    }
    frames_.clear();
    top_ = 0;
}

void Worker::lead(std::uint64_t most_work) {
    constexpr std::size_t effort_between_questions = 512;
    while (!frames_.empty() && !shared_.stop.load(std::memory_order_relaxed)) {
        move();
        if (++effort_ >= effort_between_questions) {
            effort_ = 0;
            if (!shared_.goes_on() || work() >= most_work) {
                break;
            }
        }
    }
    shared_.stop = true;
}

void Worker::move() {
    Frame& frame = frames_.back();
    const bool moved = frame.move == Move::pick      ? pick(frame)
                       : frame.move == Move::open    ? open(frame)
                       : frame.move == Move::regroup ? regroup(frame)
                                                     : join(frame);
    if (!moved) {
        shared_.out_of_room = true;
        shared_.stop = true;
    }
}

/// Pushes a frame for the `count` squares at `list`, with stack enough for all its moves.
void Worker::call(Level level, Span span, std::size_t list, std::size_t count) {
    top_ = list + count;
    const std::size_t needed = top_ + count + 1 + (10 * std::min(count, largest_batch));
    if (stack_.size() < needed) {
        stack_.resize(2 * needed);
    }
    frames_.push_back({.level = level, .span = span, .list = list, .missing = top_});
}

/// Lists the squares that have no result yet.
bool Worker::open(Frame& frame) {
    if (frame.span == Span::none) {
        return take_centres(frame);
    }
    NodeId* const list = &stack_[frame.list];
    const std::size_t count = frame.missing - frame.list;
    if (frame.span == Span::partial && !frame.for_another) {
        if (!heap_.reserve(allowance_, count, 0)) {
            return false;
        }
        for (std::size_t i = 0; i < count; ++i) {
            quads_[i] = memo_of(list[i], shared_.step.name);
        }
        heap_.add(std::span(quads_).first(count), list, allowance_);
    }
    NodeId* const missing = list + count;
    std::size_t found = 0;
    const auto result_of = heap_.results();
    for (const NodeId id : std::span(list, count)) {
        missing[found] = id;
        found += result_of(id).load(std::memory_order_acquire) >= result_claimed ? 1 : 0;
    }
    frame.next_missing = frame.missing;
    frame.offered = frame.batch = top_ = frame.missing + found;
    frame.move = Move::pick;
    if (found == 0) {
        close(frame);
    }
    return true;
}

bool Worker::take_centres(const Frame& frame) {
    NodeId* const list = &stack_[frame.list];
    const std::size_t count = frame.missing - frame.list;
    const bool tiles = frame.level == tile_level;
    if (!heap_.reserve(allowance_, tiles ? 0 : count, tiles ? count : 0)) {
        return false;
    }
    const Node* const nodes = heap_.nodes();
    for (std::size_t i = 0; i < count; ++i) {
        quads_[i] = nodes[list[i]].quarters;
        for (std::size_t q = 0; q < 4 && !tiles; ++q) {
            quads_[i][q] = nodes[quads_[i][q]].quarters[3 - q];
        }
    }
    if (tiles) {
        for (std::size_t first = 0; first < count; first += leaves_.size()) {
            const std::size_t size = std::min(leaves_.size(), count - first);
            shared_.advance_tiles(false, 0, heap_.leaves(), std::span(quads_).subspan(first, size),
                                  leaves_.data());
            heap_.add(std::span(leaves_).first(size), list + first, allowance_);
        }
    } else {
        heap_.add(std::span(quads_).first(count), list, allowance_);
    }
    effort_ += count;
    frames_.pop_back();
    return true;
}

/// Starts on the next batch, or ends the frame.
bool Worker::pick(Frame& frame) {
    if (frame.next_missing == frame.batch) {
        if (frame.for_another || !heap_.shared() || others_have_finished(frame)) {
            close(frame);
        } else {
            ask_for_work(&frame);
        }
        return true;
    }
    if (heap_.shared() && shared_.idle_workers.load(std::memory_order_relaxed) > 0) {
        offer_work();
    }
    const std::size_t end = frame.next_missing < frame.offered ? frame.offered : frame.batch;
    const std::size_t most = std::min(end - frame.next_missing, shared_.batch_size);
    const bool tiles = frame.level == tile_level;
    if (!heap_.reserve(allowance_, tiles ? 0 : 5 * most, tiles ? most : 0)) {
        return false;
    }
    if (claim_batch(frame, most) != 0) {
        gather_quads(frame);
        if (tiles) {
            advance_tiles(frame);
        } else {
            split(frame);
        }
    }
    return true;
}

/// A square that is listed twice is claimed the first time, and so computed once.
std::size_t Worker::claim_batch(Frame& frame, std::size_t most) {
    const NodeId* const missing = &stack_[frame.next_missing];
    NodeId* const batch = &stack_[frame.batch];
    std::size_t count = 0;
    if (heap_.shared()) {
        for (std::size_t i = 0; i < most; ++i) {
            const auto result = heap_.result(missing[i]);
            NodeId seen = result.load(std::memory_order_relaxed);
            if (seen == no_result &&
                result.compare_exchange_strong(seen, result_claimed, std::memory_order_relaxed)) {
                batch[count++] = missing[i];
            }
        }
    } else {
        for (std::size_t i = 0; i < most; ++i) {
            const auto result = heap_.result(missing[i]);
            const NodeId seen = result.load(std::memory_order_relaxed);
            result.store(std::min(seen, result_claimed), std::memory_order_relaxed);
            batch[count] = missing[i];
            count += seen == no_result ? 1 : 0;
        }
    }
    frame.next_missing += most;
    frame.parts = frame.batch + count;
    return count;
}

/// Reads the quarters of the batch, and starts fetching them.
void Worker::gather_quads(const Frame& frame) {
    const Node* const nodes = heap_.nodes();
    for (std::size_t i = 0; i < frame.parts - frame.batch; ++i) {
        const NodeId id = stack_[frame.batch + i];
        batch_quads_[i] = nodes[frame.span == Span::partial ? nodes[id].quarters[0] : id].quarters;
        for (const NodeId quarter : batch_quads_[i]) {
            if (frame.level == tile_level) {
                __builtin_prefetch(&heap_.leaves()[quarter].front());
                __builtin_prefetch(&heap_.leaves()[quarter].back());
            } else {
                __builtin_prefetch(&nodes[quarter]);
                __builtin_prefetch(&nodes[quarter].result);
            }
        }
    }
}

void Worker::advance_tiles(const Frame& frame) {
    const std::size_t count = frame.parts - frame.batch;
    const HashStep& step = shared_.step;
    const unsigned generations = step.of_tile(frame.span == Span::full);
    shared_.advance_tiles(step.from_odd_generation, generations, heap_.leaves(),
                          std::span(batch_quads_).first(count), leaves_.data());
    heap_.add(std::span(leaves_).first(count), ids_.data(), allowance_);
    publish(frame, ids_.data());
}

/// Cuts each square into nine. Four are its quarters; the other five straddle those.
void Worker::split(Frame& frame) {
    const std::size_t count = frame.parts - frame.batch;
    const Node* const nodes = heap_.nodes();
    for (std::size_t i = 0; i < count; ++i) {
        list_straddling(nodes, batch_quads_[i], &quads_[5 * i]);
    }
    heap_.add(std::span(quads_).first(5 * count), ids_.data(), allowance_);
    for (std::size_t i = 0; i < count; ++i) {
        list_nine(batch_quads_[i], &ids_[5 * i], &stack_[frame.parts + (9 * i)]);
    }
    frame.move = Move::regroup;
    call(frame.level - 1, first_half(frame.level, frame.span), frame.parts, 9 * count);
}

/// Groups each nine results into four overlapping squares.
bool Worker::regroup(Frame& frame) {
    const std::size_t count = frame.parts - frame.batch;
    if (!heap_.reserve(allowance_, 4 * count, 0)) {
        return false;
    }
    NodeId* const parts = &stack_[frame.parts];
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t q = 0; q < 4; ++q) {
            const NodeId* const first = parts + (9 * i) + (3 * (q / 2)) + (q % 2);
            quads_[(4 * i) + q] = {first[0], first[1], first[3], first[4]};
        }
    }
    heap_.add(std::span(quads_).first(4 * count), parts, allowance_);
    frame.move = Move::join;
    call(frame.level - 1, second_half(frame.level, frame.span), frame.parts, 4 * count);
    return true;
}

bool Worker::join(Frame& frame) {
    const std::size_t count = frame.parts - frame.batch;
    if (!heap_.reserve(allowance_, count, 0)) {
        return false;
    }
    std::memcpy(quads_.data(), &stack_[frame.parts], count * sizeof(Quad));
    heap_.add(std::span(quads_).first(count), ids_.data(), allowance_);
    publish(frame, ids_.data());
    frame.move = Move::pick;
    top_ = frame.batch;
    return true;
}

void Worker::publish(const Frame& frame, const NodeId* results) {
    const std::size_t count = frame.parts - frame.batch;
    for (std::size_t i = 0; i < count; ++i) {
        heap_.result(stack_[frame.batch + i]).store(results[i], std::memory_order_release);
    }
    work_.store(work() + count, std::memory_order_relaxed);
    effort_ += count;
}

void Worker::close(const Frame& frame) {
    top_ = frame.for_another ? frame.list : frame.missing;
    const auto result_of = heap_.results();
    for (NodeId& id : std::span(stack_).subspan(frame.list, top_ - frame.list)) {
        id = result_of(id).load(std::memory_order_acquire);
    }
    frames_.pop_back();
}

} // namespace vivace::detail
