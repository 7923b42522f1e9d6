#include "engine/hash/streams.hpp"

#include <algorithm>
#include <numeric>

namespace vivace::detail {
namespace {

/// The layers share no cell, so this both merges them and takes one from the whole.
Leaf differing_cells(const Leaf& a, const Leaf& b) {
    Leaf cells = a;
    const Leaf other = b; // With copies, the loop compiles to vectors.
    for (std::size_t y = 0; y < leaf_side; ++y) {
        cells[y] ^= other[y];
    }
    return cells;
}

} // namespace

bool StreamWorker::advance(Layers& root, Level level) {
    plain().abandon();
    abandon();
    if (!reserve(1, 0)) {
        return false;
    }
    layers_[0][0] = root[0];
    layers_[1][0] = root[1];
    push_pairs(1);
    if (solve(level, Span::partial, 0)) {
        root = {layer_of(stack_[0], 0), layer_of(stack_[0], 1)};
        return true;
    }
    // A collection may renumber the stack, but not the claims.
    std::vector<NodeId> in_hand = std::move(stack_);
    abandon();
    stack_ = std::move(in_hand);
    return false;
}

void StreamWorker::abandon() {
    for (const NodeId id : claimed_) {
        if (heap_.result(id).load(std::memory_order_relaxed) == result_claimed) {
            heap_.result(id).store(no_result, std::memory_order_relaxed);
        }
    }
    claimed_.clear();
    stack_.clear();
}

/// Replaces pairs by their results.
bool StreamWorker::solve(Level level, Span span, std::size_t first) {
    if (span == Span::none) {
        return run_layers(level, span, first);
    }
    const std::size_t end = stack_.size();
    if (span == Span::partial) {
        if (!reserve(end - first, 0)) {
            return false;
        }
        for (std::size_t i = first; i < end; ++i) {
            quads_[i - first] = memo_of(stack_[i], shared_.step.name);
        }
        heap_.add(std::span(quads_).first(end - first), &stack_[first], plain().allowance());
    }
    const std::size_t claims = claimed_.size();
    for (std::size_t next = first; next < end;) {
        for (; next < end && stack_.size() - end < shared_.batch_size; ++next) {
            const NodeId id = stack_[next];
            if (heap_.result(id).load(std::memory_order_relaxed) == no_result) {
                claimed_.push_back(id);
                heap_.result(id).store(result_claimed, std::memory_order_relaxed);
                stack_.push_back(id);
            }
        }
        if (stack_.size() > end && !compute(level, span, end)) {
            return false;
        }
        claimed_.resize(claims);
    }
    for (NodeId& id : std::span(stack_).subspan(first)) {
        id = heap_.result(id).load(std::memory_order_relaxed);
    }
    return true;
}

/// Gives a batch its results, and pops it.
bool StreamWorker::compute(Level level, Span span, std::size_t first) {
    constexpr std::uint64_t work_between_questions = 256;
    // Asking how smaller squares move costs more than it saves.
    constexpr Level lowest_level_apart = 8;
    if (shared_.pair_results >= next_question_) {
        next_question_ = shared_.pair_results + work_between_questions;
        if (!shared_.goes_on()) {
            return false;
        }
    }
    if (level == tile_level) {
        return advance_tiles(span, first);
    }
    return (level < lowest_level_apart || advance_apart(level, span, first)) &&
           (stack_.size() == first || advance_by_parts(level, span, first));
}

/// Does those of a batch whose layers only pass each other, and leaves the others.
bool StreamWorker::advance_apart(Level level, Span span, std::size_t first) {
    std::size_t apart = stack_.size();
    for (std::size_t i = stack_.size(); i-- > first;) {
        const NodeId pair = pair_in(stack_[i], span);
        const std::optional<bool> passing = motion_.pass_each_other(
            layer_of(pair, 1), layer_of(pair, 0), level, plain().allowance());
        if (!passing) {
            shared_.out_of_room = true;
            return false;
        }
        if (*passing) {
            std::swap(stack_[i], stack_[--apart]);
        }
    }
    const std::size_t count = stack_.size() - apart;
    for (std::size_t i = 0; i < count; ++i) {
        stack_.push_back(pair_in(stack_[apart + i], span));
    }
    if (count != 0 && !run_layers(level, span, apart + count)) {
        return false;
    }
    publish(count);
    return true;
}

/// Replaces pairs by those of their layers' plain results.
bool StreamWorker::run_layers(Level level, Span span, std::size_t first) {
    const std::size_t count = stack_.size() - first;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const std::span squares = std::span(layers_[layer]).first(count);
        for (std::size_t i = 0; i < count; ++i) {
            squares[i] = layer_of(stack_[first + i], layer);
        }
        plain().begin(squares, level, span);
        shared_.stop = false;
        plain().lead();
        if (!plain().finished()) {
            return false;
        }
        std::copy_n(plain().results(), count, squares.begin());
    }
    plain().abandon();
    if (!reserve(count, 0)) {
        return false;
    }
    stack_.resize(first);
    push_pairs(count);
    return true;
}

bool StreamWorker::advance_tiles(Span span, std::size_t first) {
    const std::size_t count = stack_.size() - first;
    if (!reserve(count, 2 * count)) {
        return false;
    }
    for (std::size_t i = 0; i < 2 * count; ++i) {
        quads_[i] = heap_.nodes()[layer_of(pair_in(stack_[first + (i / 2)], span), i % 2)].quarters;
        for (const NodeId leaf : quads_[i]) {
            __builtin_prefetch(&heap_.leaves()[leaf].front());
            __builtin_prefetch(&heap_.leaves()[leaf].back());
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t q = 0; q < 4; ++q) {
            merged_[(4 * i) + q] = differing_cells(heap_.leaves()[quads_[2 * i][q]],
                                                   heap_.leaves()[quads_[(2 * i) + 1][q]]);
        }
        std::iota(quads_[i].begin(), quads_[i].end(), 4 * i);
    }
    const unsigned generations = shared_.step.of_tile(span == Span::full);
    shared_.advance_tiles(false, generations, merged_.data(), std::span(quads_).first(count),
                          centres_[0].data());
    for (std::size_t i = 0; i < count; ++i) {
        Leaf& centre = centres_[0][i];
        centres_[1][i] =
            rising_cells(std::span(merged_).subspan(4 * i).first<4>(), centre, generations);
        centre = differing_cells(centre, centres_[1][i]);
    }
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        heap_.add(std::span(centres_[layer]).first(count), layers_[layer].data(),
                  plain().allowance());
    }
    push_pairs(count);
    publish(count);
    return true;
}

/// As `Worker` does it: nine overlapping parts, four groups of their results, and one of those.
bool StreamWorker::advance_by_parts(Level level, Span span, std::size_t first) {
    const std::size_t parts = stack_.size();
    const std::size_t count = parts - first;
    if (!reserve((5 + 5 + 9) * count, 0)) {
        return false;
    }
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        for (std::size_t i = 0; i < count; ++i) {
            corners_[i] = heap_.nodes()[layer_of(pair_in(stack_[first + i], span), layer)].quarters;
            list_straddling(heap_.nodes(), corners_[i], &quads_[5 * i]);
        }
        heap_.add(std::span(quads_).first(5 * count), middles_.data(), plain().allowance());
        for (std::size_t i = 0; i < count; ++i) {
            list_nine(corners_[i], &middles_[5 * i], &layers_[layer][9 * i]);
        }
    }
    push_pairs(9 * count);

    // Replaces each square of side x side results by the pairs that its blocks of four make.
    const auto regroup = [&](std::size_t side) {
        const std::size_t blocks = (side - 1) * (side - 1);
        if (!reserve(3 * blocks * count, 0)) {
            return false;
        }
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            for (std::size_t i = 0; i < count; ++i) {
                for (std::size_t q = 0; q < blocks; ++q) {
                    const NodeId* const nw =
                        &stack_[parts + (side * side * i) + (side * (q / 2)) + (q % 2)];
                    quads_[(blocks * i) + q] = {layer_of(nw[0], layer), layer_of(nw[1], layer),
                                                layer_of(nw[side], layer),
                                                layer_of(nw[side + 1], layer)};
                }
            }
            heap_.add(std::span(quads_).first(blocks * count), layers_[layer].data(),
                      plain().allowance());
        }
        stack_.resize(parts);
        push_pairs(blocks * count);
        return true;
    };
    if (!solve(level - 1, plain().first_half(level, span), parts) || !regroup(3) ||
        !solve(level - 1, plain().second_half(level, span), parts) || !regroup(2)) {
        return false;
    }
    publish(count);
    return true;
}

bool StreamWorker::reserve(std::size_t nodes, std::size_t leaves) {
    if (!heap_.reserve(plain().allowance(), nodes, leaves)) {
        shared_.out_of_room = true;
        return false;
    }
    return true;
}

NodeId StreamWorker::pair_in(NodeId claimed, Span span) const {
    return span == Span::partial ? heap_.nodes()[claimed].quarters[0] : claimed;
}

NodeId StreamWorker::layer_of(NodeId pair, std::size_t layer) const {
    return heap_.nodes()[pair].quarters[layer];
}

void StreamWorker::push_pairs(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const NodeId others = layers_[0][i];
        const NodeId rising = layers_[1][i];
        quads_[i] = {others, rising, 0, others == 0 && rising == 0 ? 0 : pair_mark};
    }
    stack_.resize(stack_.size() + count);
    heap_.add(std::span(quads_).first(count), &stack_[stack_.size() - count], plain().allowance());
}

void StreamWorker::publish(std::size_t count) {
    const std::size_t batch = stack_.size() - (2 * count);
    for (std::size_t i = batch; i < batch + count; ++i) {
        heap_.result(stack_[i]).store(stack_[i + count], std::memory_order_relaxed);
    }
    stack_.resize(batch);
    shared_.pair_results += count;
}

} // namespace vivace::detail
