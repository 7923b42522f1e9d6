#include "engine/matrix/batch.hpp"

#include <algorithm>
#include <utility>

#include "engine/dense/ageing.hpp"
#include "engine/dense/sliced/slicer.hpp"
#include "kernel/simd.hpp"
#include "pattern/states.hpp"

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

Batch::Batch(const Stack& boards, Edges edges, const CompiledRule& rule, int states)
    : boards_(boards.count), rule_(&rule), states_(states) {
    while (planes_.size() < (has_states() ? first_state_plane + planes_for(states) : 1)) {
        planes_.push_back(slab_for(boards.first, edges));
    }
    if (!has_states()) {
        std::vector<Word> cells(words());
        boards.pack(cells);
        slice_boards(cells.data(), planes_[live_plane]);
        return;
    }
    const Cells cells = boards.pack_states(states);
    const auto fill = [&](std::size_t plane, const Cells& bits) {
        slice_boards(bits.share_bitmap({0, 0, words() * word_bits, 1})->words().data(),
                     planes_[plane]);
    };
    fill(live_plane, cells_in_state(cells, 1));
    fill(occupied_plane, cells.occupied());
    for (std::size_t bit = 0; bit < cells.planes().size(); ++bit) {
        fill(first_state_plane + bit, cells.planes()[bit]);
    }
}

std::size_t Batch::words() const {
    return (planes_[0].layout.words() * planes_[0].lines().size()) + 1;
}

void Batch::set_rules(std::span<const std::uint32_t> circuits) {
    constexpr std::size_t most_coefficients = 32;
    const auto lanes = static_cast<std::size_t>(planes_[0].layout.lanes);
    coefficients_.assign(most_coefficients * lanes, 0);
    for (std::size_t board = 0; board < circuits.size(); ++board) {
        Word* place = &coefficients_[board % lanes];
        for (Word rest = circuits[board]; rest != 0; rest >>= 1U, place += lanes) {
            *place |= (rest & 1U) << (board / lanes);
        }
    }
}

void Batch::advance(std::int64_t generations) {
    Slab& live = planes_[live_plane];
    if (!has_states()) {
        advance_slab(live,
                     {.rule = rule_,
                      .generations = generations,
                      .coefficients = coefficients_.empty() ? nullptr : coefficients_.data()});
        return;
    }
    for (std::int64_t done = 0; done < generations; ++done) {
        advance_slab(live, {.rule = rule_, .generations = 1});
        PlaneLines lines{};
        std::ranges::transform(planes_, lines.begin(),
                               [](const Slab& plane) { return plane.lines().data(); });
        age_cells(states_, lines, live.lines().size(), live.layout.words());
    }
}

void Batch::count(std::int64_t* populations, std::size_t stride) {
    counts_.resize(capacity());
    count_boards(planes_[has_states() ? occupied_plane : live_plane], counts_.data());
    for (std::size_t board = 0; board < boards_; ++board) {
        populations[board * stride] = static_cast<std::int64_t>(counts_[board]);
    }
}

void Batch::read(std::vector<Word>& cells) const {
    cells.assign(words(), 0);
    unslice_boards(planes_[live_plane], cells.data());
}

Cells Batch::read_states() const {
    const auto read_plane = [this](const Slab& plane) {
        Bitmap bits(static_cast<std::int64_t>(words()) * word_bits, 1);
        unslice_boards(plane, bits.words().data());
        return Cells(std::move(bits));
    };
    std::vector<Cells> bits(planes_.size() - first_state_plane);
    std::ranges::transform(std::span(planes_).subspan(first_state_plane), bits.begin(), read_plane);
    return Cells::from_planes(std::move(bits), read_plane(planes_[occupied_plane]));
}

FrameWriter::FrameWriter(const Stack& first_frames, std::ptrdiff_t frame_stride,
                         std::int64_t frames)
    : next_frames_(first_frames), frame_stride_(frame_stride), frames_left_(frames) {
    constexpr std::int64_t cells_at_once = 1 << 15; // Of each board; 2 MiB for a whole batch.
    packed_.resize(1 +
                   (cells_at_once / (first_frames.first.width() * first_frames.first.height())));
}

void FrameWriter::add(const Batch& batch) {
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
