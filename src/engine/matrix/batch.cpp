#include "engine/matrix/batch.hpp"

#include <algorithm>
#include <utility>

#include "engine/dense/sliced/slicer.hpp"
#include "kernel/simd.hpp"

namespace vivace::detail {
namespace {

Slab slab_for(const Matrix& board, Edges edges) {
    const std::int64_t lanes = words_per_vector(active_simd());
    const Beyond beyond = edges == Edges::wrap ? Beyond::own_far_edge : Beyond::dead;
    return {LineLayout::of_stack(board.width(), edges == Edges::wrap, lanes),
            board.height() * lanes, 1, beyond, beyond};
}

/// Empty if the boards share a rule.
std::vector<Word> coefficient_vectors(std::span<const std::uint32_t> all, std::size_t first,
                                      std::size_t boards) {
    constexpr std::size_t most_coefficients = 32;
    const std::size_t lanes = words_per_vector(active_simd());
    std::vector<Word> vectors(all.empty() ? 0 : most_coefficients * lanes);
    for (std::size_t board = 0; !all.empty() && board < boards; ++board) {
        Word* place = &vectors[board % lanes];
        for (Word rest = all[first + board]; rest != 0; rest >>= 1U, place += lanes) {
            *place |= (rest & 1U) << (board / lanes);
        }
    }
    return vectors;
}

} // namespace

std::size_t Batch::capacity() {
    return words_per_vector(active_simd()) * word_bits;
}

Batch::Batch(const Stack& boards, std::size_t first, const StackRules& rules, Edges edges)
    : boards_(boards.count), states_(rules.of(0).states()),
      coefficients_(coefficient_vectors(rules.coefficients(), first, boards_)),
      rule_(rules.shared().value_or(CompiledRule(Circuit{
          .kind = Circuit::Kind::totalistic, .coefficient_vectors = coefficients_.data()}))) {
    while (planes_.size() < count_planes(states_)) {
        planes_.push_back(slab_for(boards.first, edges));
    }
    if (!has_states()) {
        std::vector<Word> cells(words());
        boards.pack(cells);
        slice_boards(cells.data(), planes_[live_plane]);
        return;
    }
    const std::vector<Bitmap> bits =
        split_into_planes(boards.pack_states(states_), {0, 0, words() * word_bits, 1}, states_);
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        slice_boards(bits[plane].words().data(), planes_[plane]);
    }
}

std::size_t Batch::words() const {
    return (planes_[0].layout.words() * planes_[0].lines().size()) + 1;
}

void Batch::advance(std::int64_t generations) {
    const std::int64_t at_once = has_states() ? 1 : generations;
    for (std::int64_t done = 0; done < generations; done += at_once) {
        advance_slab(planes_[live_plane], {.rule = &rule_, .generations = at_once});
        if (has_states()) {
            age();
        }
    }
}

void Batch::age() {
    PlaneLines lines{};
    std::ranges::transform(planes_, lines.begin(),
                           [](const Slab& plane) { return plane.lines().data(); });
    age_cells(states_, lines, planes_[0].lines().size(), planes_[0].layout.words());
}

void Batch::count(std::int64_t* populations, std::size_t stride) const {
    give(count_in(has_states() ? occupied_plane : live_plane), populations, stride);
}

void Batch::advance_counting(std::int64_t* activity, std::size_t stride) {
    const Tally live_before = has_states() ? count_in(live_plane) : Tally();
    Tally changes;
    advance_slab(planes_[live_plane], {.rule = &rule_, .generations = 1, .changes = &changes});
    transpose_words(changes.digits.data());
    if (has_states()) {
        // Every dying cell changes too, and no birth does that ageing takes back.
        const Tally occupied = count_in(occupied_plane);
        const Tally live_unaged = count_in(live_plane);
        age();
        const Tally live = count_in(live_plane);
        for (std::size_t i = 0; i < boards_; ++i) {
            changes.digits[i] += (occupied.digits[i] - live_before.digits[i]) -
                                 (live_unaged.digits[i] - live.digits[i]);
        }
    }
    give(changes, activity, stride);
}

Tally Batch::count_in(std::size_t plane) const {
    Tally tally;
    tally_lines(planes_[plane], planes_[plane].lines(), nullptr, tally);
    transpose_words(tally.digits.data());
    return tally;
}

void Batch::give(const Tally& counts, std::int64_t* places, std::size_t stride) const {
    for (std::size_t board = 0; board < boards_; ++board) {
        places[board * stride] = static_cast<std::int64_t>(counts.digits[board]);
    }
}

void Batch::read(std::vector<Word>& cells) const {
    cells.assign(words(), 0);
    unslice_boards(planes_[live_plane], cells.data());
}

Cells Batch::read_states() const {
    std::vector<Bitmap> bits(planes_.size());
    for (std::size_t plane = occupied_plane; plane < planes_.size(); ++plane) {
        bits[plane] = Bitmap(static_cast<std::int64_t>(words()) * word_bits, 1);
        unslice_boards(planes_[plane], bits[plane].words().data());
    }
    return join_planes(std::move(bits));
}

FrameFiller::FrameFiller(const Stack& first_frames, std::ptrdiff_t frame_stride,
                         std::int64_t frames)
    : next_frames_(first_frames), frame_stride_(frame_stride), frames_left_(frames) {
    constexpr std::int64_t cells_at_once = 1 << 15; // Of each board; 2 MiB for a whole batch.
    packed_.resize(1 +
                   (cells_at_once / (first_frames.first.width() * first_frames.first.height())));
}

void FrameFiller::add(const Batch& batch) {
    if (batch.has_states()) {
        next_frames_.unpack_states(batch.read_states());
        next_frames_ = next_frames_.moved(frame_stride_);
        return;
    }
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
