/// The bit-sliced layout, in which a cell's neighbours are whole vectors and need no shifts.
///
/// Each 64-bit lane of a vector works on its own rectangle of the board: the lanes stand `across`
/// side by side, in `bands` one above the other. A lane's row is cut into 64 chunks, and vector j
/// of a *line* holds cell j of every chunk, chunk c in bit c:
///
///     row     a0 a1 a2 a3 | b0 b1 b2 b3 | c0 c1 c2 c3 | ...
///     line    [a0 b0 c0 ...] [a1 b1 c1 ...] [a2 b2 c2 ...] [a3 b3 c3 ...]
///
/// So the cells left and right of vector j are vectors j - 1 and j + 1, and those above and below
/// are vector j of the lines before and after. Only at a line's two ends, its *rim*, must bits
/// move: by one chunk.
///
/// Any width fits with no padding, because chunks may differ in length by one. A short chunk's
/// spare place holds a copy of the next chunk's first cell, renewed every generation.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// A word for each lane of the widest vector.
using LaneWords = std::array<Word, 8>;

/// A length cut into parts that differ by one at most, the longer ones first.
class Split {
public:
    Split(std::int64_t length, std::int64_t parts)
        : longest_((length + parts - 1) / parts), long_parts_(length - ((longest_ - 1) * parts)) {}

    std::int64_t longest() const { return longest_; }
    bool is_short(std::int64_t part) const { return part >= long_parts_; }
    std::int64_t start(std::int64_t part) const {
        return (part * longest_) - (is_short(part) ? part - long_parts_ : 0);
    }
    std::int64_t size(std::int64_t part) const { return longest_ - (is_short(part) ? 1 : 0); }
    std::int64_t part_of(std::int64_t position) const {
        const std::int64_t past_long = position - (long_parts_ * longest_);
        return past_long < 0 ? position / longest_ : long_parts_ + (past_long / (longest_ - 1));
    }

private:
    std::int64_t longest_;
    std::int64_t long_parts_;
};

/// Each lane's neighbour on one side.
struct Seam {
    std::array<std::int64_t, 8> source{};
    /// All ones, or 0 where the neighbour is beyond a dead edge.
    LaneWords present{};
};

/// How a line's ends are joined. The first two are the cheap cases of the third.
enum class Rim : std::uint8_t {
    dead,   ///< A lane is as wide as the board.
    wrap,   ///< Likewise, on a torus.
    linked, ///< Lanes lie side by side, as the seams say.
    narrow, ///< A lane is a whole row of at most 64 cells, just as in a bitmap.
    apart,  ///< Each chunk is a row of a board of its own.
};

struct LineLayout {
    /// A row of one board. Where `across` is more than 1, each lane must get more than 64 cells.
    static LineLayout of_board(std::int64_t width, bool wraps, std::int64_t lanes,
                               std::int64_t across);
    /// A row of each of 64 * `lanes` boards, a vector for each cell.
    static LineLayout of_stack(std::int64_t width, bool wraps, std::int64_t lanes);

    std::int64_t bands() const { return lanes / across; }
    std::size_t words() const { return static_cast<std::size_t>(length * lanes); }

    std::int64_t width = 0;
    std::int64_t lanes = 1;
    std::int64_t across = 1;
    /// Vectors per line.
    std::int64_t length = 0;
    /// Where each chunk starts in its lane's row.
    std::array<std::int64_t, word_bits> chunk_start{};
    bool has_short_chunks = false;
    LaneWords short_chunks{};
    Rim rim = Rim::dead;
    Seam left{};
    Seam right{};
};

} // namespace vivace::detail
