/// Advancing a board that is spread over the ranks, in rounds of k generations.
///
/// In a round, each rank sends its first and last k rows to its neighbours and, without waiting,
/// advances its band as if it were a whole board. That spoils k rows at each end, and no more,
/// since news travels a row per generation. By then the neighbours' rows have arrived, and a small
/// second board, the *seams*, computes what the spoiled rows should be:
///
///     k rows of the neighbour        spoiled
///     k rows of this band       ->   right, and copied into the band
///     k more rows of this band       spoiled
///
/// So the whole band's computing overlaps the exchange, a rank holds no rows but its own and the
/// seams, and the band stays in the dense engine's fast layout from round to round.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "band.hpp"
#include "engine/dense/dense.hpp"

namespace vivace::mpi {

/// Every rank makes every call.
class BandStepper {
public:
    BandStepper(Band band, const Resources& resources);

    const Integer& generation() const { return header_.generation; }

    /// Advances by one round, or to `target` if that is nearer. Returns whether every rank wishes
    /// to go on after it.
    bool advance_round(const Integer& target, bool wishes_to_go_on);

    /// The present state, which shares the engine's memory: drop it before the next round.
    Band band();

private:
    /// Where this band meets another.
    struct Seam {
        int neighbour;
        /// Where the strip at the band's edge starts, in the band and in the seam board.
        std::int64_t band_row;
        std::int64_t seam_row;
        /// The rows from that strip to the next one into the band.
        std::int64_t inward;
        Bitmap incoming;
        Bitmap outgoing{};
    };

    void mend_edges(const Integer& generation);

    detail::PbmHeader header_;
    std::int64_t depth_;
    std::vector<Seam> seams_;
    std::unique_ptr<detail::BoardStepper> own_;
    std::unique_ptr<detail::BoardStepper> seam_board_; // Three strips of `depth_` rows per seam.
};

} // namespace vivace::mpi
