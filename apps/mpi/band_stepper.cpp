#include "band_stepper.hpp"

#include <algorithm>

#include <mpi.h>

#include "world.hpp"

namespace vivace::mpi {
namespace {

constexpr int upward_tag = 1;
constexpr int downward_tag = 2;

/// Deep halos mean few messages, but the seams cost six rows of computing for each row of depth.
/// The answer is the same on every rank.
std::int64_t choose_halo_depth(const Grid& grid) {
    constexpr std::int64_t band_rows_per_halo_row = 256;
    constexpr std::int64_t usual_depth = 16; // On a small board, latency outweighs the seams.
    constexpr std::int64_t usual_halo_cells = std::int64_t{1} << 22;
    constexpr std::int64_t cells_per_round = 20'000'000'000; // A round cannot be interrupted.
    constexpr std::int64_t efficient_depth = 8; // Fewer, and memory holds up the dense engine.

    const Banding banding(grid);
    const std::int64_t width = std::max<std::int64_t>(grid.width(), 1);
    const std::int64_t rows = std::max<std::int64_t>(banding.fewest_rows(), 2);
    const std::int64_t prompt = std::max(efficient_depth, cells_per_round / (width * rows));
    if (banding.bands() == 1) {
        return std::min<std::int64_t>(prompt, 1024);
    }
    const std::int64_t wanted =
        std::max(rows / band_rows_per_halo_row, std::min(usual_depth, usual_halo_cells / width));
    return std::clamp<std::int64_t>(std::min(wanted, prompt), 1, rows / 2);
}

/// Messages under way.
class PendingMessages {
public:
    void send(const Bitmap& rows, int to, int tag) {
        for_each_piece(std::as_bytes(rows.words()), [&](std::span<const std::byte> piece) {
            MPI_Isend(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, to, tag,
                      MPI_COMM_WORLD, &requests_.emplace_back());
        });
    }

    void receive(Bitmap& rows, int from, int tag) {
        for_each_piece(std::as_writable_bytes(rows.words()), [&](std::span<std::byte> piece) {
            MPI_Irecv(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, from, tag,
                      MPI_COMM_WORLD, &requests_.emplace_back());
        });
    }

    /// The flag stays set only if it is set on every rank.
    void combine(int& flag) {
        MPI_Iallreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD,
                       &requests_.emplace_back());
    }

    /// MPI moves most messages only while it is being called.
    void nudge() {
        int done = 0;
        MPI_Testall(count(), requests_.data(), &done, MPI_STATUSES_IGNORE);
    }

    void finish() { MPI_Waitall(count(), requests_.data(), MPI_STATUSES_IGNORE); }

private:
    int count() const { return static_cast<int>(requests_.size()); }

    std::vector<MPI_Request> requests_;
};

} // namespace

BandStepper::BandStepper(Band band, const Resources& resources)
    : header_(band.header), depth_(choose_halo_depth(header_.grid)) {
    const Banding banding(header_.grid);
    const std::int64_t width = header_.grid.width();
    const std::int64_t height = band.rows().count;
    const bool wraps = header_.grid.topology() == Grid::Topology::torus;
    const bool has_seams = banding.neighbour(my_rank(), -1) || banding.neighbour(my_rank(), 1);
    const auto make_board = [&](detail::Cells cells, std::int64_t rows) {
        return detail::make_dense_stepper(
            std::move(cells),
            {.rule = header_.rule,
             .grid = Grid(width, rows, wraps ? Edges::wrap : Edges::dead),
             .generation = header_.generation,
             .threads = resources.threads,
             .memory = resources.memory},
            has_seams);
    };
    together([&] {
        own_ = make_board(std::move(band.cells), height);
        for (const bool is_top : {true, false}) {
            const auto neighbour = banding.neighbour(my_rank(), is_top ? -1 : 1);
            if (neighbour && width > 0) {
                seams_.push_back({.neighbour = *neighbour,
                                  .band_row = is_top ? 0 : height - depth_,
                                  .seam_row = ((3 * std::ssize(seams_)) + 1) * depth_,
                                  .inward = is_top ? depth_ : -depth_,
                                  .incoming = Bitmap(width, depth_)});
            }
        }
        seam_board_ = make_board({}, 3 * depth_ * std::ssize(seams_));
    });
}

bool BandStepper::advance_round(const Integer& target, bool wishes_to_go_on) {
    const bool has_cells = header_.grid.width() > 0 && header_.grid.height() > 0;
    const Integer next = has_cells ? std::min(target, generation() + depth_) : target;

    if (!seams_.empty()) {
        // One round alone may be too short to repay the engine's fast layout.
        own_->prepare_for(target - generation());
        seam_board_->prepare_for(target - generation());
    }

    PendingMessages traffic;
    int goes_on = wishes_to_go_on ? 1 : 0;
    traffic.combine(goes_on);
    for (Seam& seam : seams_) {
        seam.outgoing = own_->read_rows(seam.band_row, depth_);
        // Two ranks on a torus are each other's neighbours twice, so the tags give the direction.
        const bool is_top = seam.inward > 0;
        traffic.receive(seam.incoming, seam.neighbour, is_top ? downward_tag : upward_tag);
        traffic.send(seam.outgoing, seam.neighbour, is_top ? upward_tag : downward_tag);
    }
    for (const Seam& seam : seams_) {
        seam_board_->write_rows(seam.seam_row, seam.outgoing);
        seam_board_->write_rows(seam.seam_row + seam.inward,
                                own_->read_rows(seam.band_row + seam.inward, depth_));
    }
    traffic.nudge();
    const auto nudge = [&traffic](const Progress& /*reached*/) {
        traffic.nudge();
        return true;
    };
    detail::Work work(nudge, {.asking = detail::Asking::at_each_report});
    own_->advance_to(next, work);
    traffic.finish();
    mend_edges(next);

    header_.generation = next;
    return goes_on != 0;
}

void BandStepper::mend_edges(const Integer& generation) {
    for (const Seam& seam : seams_) {
        seam_board_->write_rows(seam.seam_row - seam.inward, seam.incoming);
    }
    detail::Work work;
    seam_board_->advance_to(generation, work);
    for (const Seam& seam : seams_) {
        own_->write_rows(seam.band_row, seam_board_->read_rows(seam.seam_row, depth_));
    }
}

Band BandStepper::band() {
    return {header_, own_->cells()};
}

} // namespace vivace::mpi
