/// A board cut into bands of whole rows, one for each rank.
#pragma once

#include <cstdint>
#include <optional>

#include "format/mark.hpp"
#include "format/pbm/pbm.hpp"
#include "frame/command.hpp"
#include "pattern/cells.hpp"

namespace vivace::mpi {

using detail::Bitmap;

struct RowRange {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// `grid`, if it is a board whose edges are dead or wrapped and the rule is Life-like. Else throws
/// `Error`.
Grid splittable(const Rule& rule, const Grid& grid);

/// Which rank has which rows. A band needs two rows, so a low board leaves the last ranks idle.
class Banding {
public:
    explicit Banding(const Grid& grid);

    int bands() const { return bands_; }
    std::int64_t fewest_rows() const { return height_ / bands_; }
    /// No rows for an idle rank.
    RowRange rows_of(int rank) const;

    /// The rank with the band above (`step` -1) or below (1); nothing at a dead edge, or if there
    /// is only one band.
    std::optional<int> neighbour(int rank, int step) const;

private:
    std::int64_t height_;
    bool wraps_;
    int bands_;
};

/// This rank's part of a board.
struct Band {
    /// Of the whole board, and the same on every rank.
    detail::PbmHeader header{};
    /// The band's first row is at y = 0.
    detail::Cells cells{};

    /// These involve no other rank.
    RowRange rows() const;
    Rect area() const;
};

/// What one rank may use.
struct Resources {
    int threads = 1;
    std::uint64_t memory = 0;
};

/// `--threads` and `--memory`, or else an equal share of the machine. Every rank calls it.
Resources resources_for(const cli::Arguments& arguments);

/// Throws `Error` if this rank's band of the board does not fit `memory`.
void check_band_fits(const Grid& grid, std::uint64_t memory);

/// Facts about the whole board. Every rank calls these, and gets the answer.
Integer population(const Band& band);
std::optional<Rect> bounds(const Band& band);
detail::Fingerprint fingerprint(const Band& band);

} // namespace vivace::mpi
