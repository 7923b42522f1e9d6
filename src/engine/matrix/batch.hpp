/// Hundreds of small boards at once, each in its own bit of the vectors, so that a vector holds the
/// same cell of all of them and nothing is ever shifted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/dense/sliced/slab.hpp"
#include "engine/matrix/matrix.hpp"

namespace vivace::detail {

class Batch {
public:
    /// The most boards in a batch, on the active instruction set.
    static std::size_t capacity();

    /// With more than two `states`, `rule` is the live part of a Generations rule, and the batch
    /// has the planes that dense/generations.hpp describes.
    Batch(const Stack& boards, Edges edges, const CompiledRule& rule, int states);

    /// Gives each board a Life-like rule of its own, as `Circuit::coefficients`.
    void set_rules(std::span<const std::uint32_t> circuits);
    void advance(std::int64_t generations);

    /// Puts each board's population `stride` places after that of the one before.
    void count(std::int64_t* populations, std::size_t stride);
    /// The cells, as `Stack::unpack` takes them.
    void read(std::vector<Word>& cells) const;
    /// As `Stack::unpack_states` takes them.
    Cells read_states() const;
    bool has_states() const { return states_ > 2; }

private:
    std::size_t words() const;

    std::size_t boards_;
    const CompiledRule* rule_;
    int states_;
    std::vector<Slab> planes_;
    std::vector<Word> coefficients_;
    std::vector<Word> counts_;
};

/// Writes the trajectories of a batch. It gathers many two-state frames, still packed, and then
/// writes them board by board, since memory is slow to take short pieces that lie far apart.
class FrameWriter {
public:
    /// Each of the `frames` goes `frame_stride` bytes after the one before.
    FrameWriter(const Stack& first_frames, std::ptrdiff_t frame_stride, std::int64_t frames);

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
