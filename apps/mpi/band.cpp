#include "band.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <thread>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "engine/dense/plain_board.hpp"
#include "frame/console.hpp"
#include "options/description.hpp"
#include "options/options.hpp"
#include "pattern/digest.hpp"
#include "platform/machine.hpp"
#include "world.hpp"

namespace vivace::mpi {

Grid splittable(const Rule& rule, const Grid& grid) {
    detail::require(rule, detail::TwoStateRule::needs, "vivace-mpi", "use vivace");
    if (grid.is_unbounded()) {
        throw Error("vivace-mpi cannot split the unbounded plane; give the pattern a board with "
                    "--size WxH, or use vivace");
    }
    if (!grid.is_board() || !detail::has_straight_edges(grid)) {
        throw Error(fmt::format("vivace-mpi cannot split the grid {} ({}), only a board with dead "
                                "or plainly wrapped edges; use vivace",
                                grid.to_string(), cli::grid_in_words(grid)));
    }
    return grid;
}

Banding::Banding(const Grid& grid)
    : height_(grid.height()), wraps_(grid.topology() == Grid::Topology::torus),
      bands_(static_cast<int>(std::clamp<std::int64_t>(height_ / 2, 1, rank_count()))) {}

RowRange Banding::rows_of(int rank) const {
    const auto start = [this](int band) { return height_ * std::min(band, bands_) / bands_; };
    return {start(rank), start(rank + 1) - start(rank)};
}

std::optional<int> Banding::neighbour(int rank, int step) const {
    const int next = rank + step;
    if (bands_ == 1 || rank >= bands_ || (!wraps_ && (next < 0 || next == bands_))) {
        return std::nullopt;
    }
    return (next + bands_) % bands_;
}

RowRange Band::rows() const {
    return Banding(header.grid).rows_of(my_rank());
}

Rect Band::area() const {
    return {0, 0, header.grid.width(), rows().count};
}

Resources resources_for(const cli::Arguments& arguments) {
    const UniverseOptions asked = cli::universe_options(arguments);
    const int ranks = ranks_on_this_machine();
    // The launcher may have bound this rank to its own cores already, or to cores that it shares.
    const int fair_cores = static_cast<int>(std::thread::hardware_concurrency()) / ranks;
    const int own_cores = detail::resolve_threads(0);
    if (const int offered = platform::usable_cores(platform::Whose::parent);
        asked.threads == 0 && 2 * own_cores * ranks <= offered) {
        cli::note(fmt::format("the ranks on this machine are bound to {} of its {} cores; start "
                              "more of them, or give mpirun --bind-to none",
                              own_cores * ranks, offered));
    }
    return {asked.threads != 0 ? asked.threads : std::clamp(fair_cores, 1, own_cores),
            asked.memory != 0 ? asked.memory : detail::memory_share(ranks)};
}

void check_band_fits(const Grid& grid, std::uint64_t memory) {
    const double needed =
        Bitmap::bytes_needed(grid.width(), Banding(grid).rows_of(my_rank()).count);
    detail::check_memory(
        fmt::format("a rank's share of the {}x{} board", grid.width(), grid.height()), needed,
        memory, "run on more machines");
}

Integer population(const Band& band) {
    const auto counts = gather_words(std::array{band.cells.population().to_int64()});
    return std::reduce(counts.begin(), counts.end());
}

std::optional<Rect> bounds(const Band& band) {
    const Rect mine = band.cells.bounds().value_or(Rect());
    const std::vector<std::int64_t> all =
        gather_words(std::array{mine.x.to_int64(), mine.y.to_int64() + band.rows().first,
                                mine.width.to_int64(), mine.height.to_int64()});
    std::optional<Rect> hull;
    for (std::size_t at = 0; at < all.size(); at += 4) {
        if (const Rect box{all[at], all[at + 1], all[at + 2], all[at + 3]}; box.width > 0) {
            hull = detail::hull_of(box, hull.value_or(box));
        }
    }
    return hull;
}

detail::Fingerprint fingerprint(const Band& band) {
    const std::uint64_t mine = band.cells.translated(0, band.rows().first).digest();
    const auto parts = gather_words(std::array{static_cast<std::int64_t>(mine)});
    return {std::accumulate(parts.begin(), parts.end(), std::uint64_t{0}, detail::add_digests),
            band.header.generation,
            detail::rule_for_fingerprint(band.header.rule, band.header.grid)};
}

} // namespace vivace::mpi
