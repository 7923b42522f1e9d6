/// Hundreds of small boards at once, each in its own bit of the vectors, so that a vector holds the
/// same cell of all of them and nothing is ever shifted.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/dense/sliced/survey.hpp"
#include "engine/matrix/stack_rules.hpp"

namespace vivace::detail {

class Batch {
public:
    /// The most boards in a batch, on the active instruction set.
    static std::size_t capacity();

    /// The `boards` are those from number `first` of a stack whose `rules` suit batches.
    Batch(const Stack& boards, std::size_t first, const StackRules& rules, Edges edges);

    void advance(std::int64_t generations);
    /// Puts each board's population `stride` places after that of the one before.
    void count(std::int64_t* populations, std::size_t stride) const;
    /// Makes one generation, and does likewise with the number of cells that it changes.
    void advance_counting(std::int64_t* activity, std::size_t stride);

    /// The cells, as `Stack::unpack` takes them.
    void read(std::vector<Word>& cells) const;
    /// As `Stack::unpack_states` takes them.
    Cells read_states() const;
    bool has_states() const { return states_ > 2; }

private:
    std::size_t words() const;
    void age();
    /// Turned into counts, a word for each board.
    Tally count_in(std::size_t plane) const;
    void give(const Tally& counts, std::int64_t* places, std::size_t stride) const;

    std::size_t boards_;
    int states_;
    /// As in `Circuit::coefficient_vectors`.
    std::vector<Word> coefficients_;
    CompiledRule rule_;
    /// As dense/generations.hpp describes.
    std::vector<Slab> planes_;
};

/// Writes the trajectories of a batch. It gathers many two-state frames, still packed, and then
/// writes them board by board, since memory is slow to take short pieces that lie far apart.
class FrameFiller {
public:
    /// Each of the `frames` goes `frame_stride` bytes after the one before.
    FrameFiller(const Stack& first_frames, std::ptrdiff_t frame_stride, std::int64_t frames);

    /// After the last frame, all are written.
    void add(const Batch& batch);

private:
    Stack next_frames_;
    std::ptrdiff_t frame_stride_;
    std::int64_t frames_left_;
    std::vector<std::vector<Word>> packed_;
    std::size_t gathered_ = 0;
};

} // namespace vivace::detail
