#include "engine/matrix/batch.hpp"

#include <algorithm>
#include <utility>

#include "engine/dense/slicer.hpp"
#include "kernel/simd.hpp"

namespace vivace::detail {
namespace {

Slab slab_for(const Matrix& board, Edges edges) {
    const std::int64_t lanes = words_per_vector(active_simd());
    const Beyond beyond = edges == Edges::wrap ? Beyond::own_far_edge : Beyond::dead;
    return {LineLayout::of_stack(board.width(), edges == Edges::wrap, lanes),
            board.height() * lanes, 1, beyond, beyond};
}

} // namespace

std::size_t Batch::capacity() {
    return words_per_vector(active_simd()) * word_bits;
}

Batch::Batch(const Stack& boards, Edges edges, const CompiledRule& rule)
    : boards_(boards.count), rule_(&rule), slab_(slab_for(boards.first, edges)) {
    std::vector<Word> cells(words());
    boards.pack(cells);
    slice_boards(cells.data(), slab_);
}

std::size_t Batch::words() const {
    return (slab_.layout.words() * slab_.lines().size()) + 1;
}

void Batch::set_rules(std::span<const std::uint32_t> circuits) {
    constexpr std::size_t most_coefficients = 32;
    const auto lanes = static_cast<std::size_t>(slab_.layout.lanes);
    coefficients_.assign(most_coefficients * lanes, 0);
    for (std::size_t board = 0; board < circuits.size(); ++board) {
        Word* place = &coefficients_[board % lanes];
        for (Word rest = circuits[board]; rest != 0; rest >>= 1U, place += lanes) {
            *place |= (rest & 1U) << (board / lanes);
        }
    }
}

void Batch::advance(std::int64_t generations) {
    advance_slab(slab_, {.rule = rule_,
                         .generations = generations,
                         .coefficients = coefficients_.empty() ? nullptr : coefficients_.data()});
}

void Batch::count(std::int64_t* populations, std::size_t stride) {
    counts_.resize(capacity());
    count_boards(slab_, counts_.data());
    for (std::size_t board = 0; board < boards_; ++board) {
        populations[board * stride] = static_cast<std::int64_t>(counts_[board]);
    }
}

void Batch::read(std::vector<Word>& cells) const {
    cells.assign(words(), 0);
    unslice_boards(slab_, cells.data());
}

FrameWriter::FrameWriter(const Stack& first_frames, std::ptrdiff_t frame_stride,
                         std::int64_t frames)
    : next_frames_(first_frames), frame_stride_(frame_stride), frames_left_(frames) {
    constexpr std::int64_t cells_at_once = 1 << 15; // Of each board; 2 MiB for a whole batch.
    packed_.resize(1 +
                   (cells_at_once / (first_frames.first.width() * first_frames.first.height())));
}

void FrameWriter::add(const Batch& batch) {
    batch.read(packed_[gathered_++]);
    if (--frames_left_ > 0 && gathered_ < packed_.size()) {
        return;
    }
    const std::int64_t area = next_frames_.first.width() * next_frames_.first.height();
    std::vector<Word> cells(words_for(area * static_cast<std::int64_t>(gathered_)));
    for (std::int64_t board = 0; std::cmp_less(board, next_frames_.count); ++board) {
        std::ranges::fill(cells, 0);
        for (std::int64_t frame = 0; std::cmp_less(frame, gathered_); ++frame) {
            if (area % word_bits == 0) {
                std::copy_n(&packed_[frame][board * area / word_bits], area / word_bits,
                            &cells[frame * area / word_bits]);
                continue;
            }
            for (std::int64_t done = 0; done < area; done += word_bits) {
                merge_word_at(cells, (frame * area) + done,
                              word_at(packed_[frame], (board * area) + done) &
                                  low_bits(area - done));
            }
        }
        Stack{next_frames_.board(board), gathered_, frame_stride_}.unpack(cells);
    }
    next_frames_ = next_frames_.moved(frame_stride_ * static_cast<std::ptrdiff_t>(gathered_));
    gathered_ = 0;
}

} // namespace vivace::detail
