#include "engine/sparse/rim.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/topology.hpp"

namespace vivace::detail::sparse {
namespace {

/// The multiples of `size`, from `first` to `last`, that bring a tile starting at `start` within
/// a stride of the range from 0 to `size`. An unbounded side has size 0, and only the multiple 0.
struct Laps {
    Laps(std::int64_t start, std::int64_t size)
        : first(size == 0 ? 0 : -divide_down(start + tile_side + full_stride - 1, size)),
          last(size == 0 ? 0 : divide_down(size + full_stride - 1 - start, size)) {}

    std::int64_t first;
    std::int64_t last;
};

template <class Visit>
void for_each_outside_neighbour(Point cell, const Box& inside, const Visit& visit) {
    for (std::int64_t y = cell.y - 1; y <= cell.y + 1; ++y) {
        for (std::int64_t x = cell.x - 1; x <= cell.x + 1; ++x) {
            if (!inside.contains(Point{x, y})) {
                visit(Point{x, y});
            }
        }
    }
}

} // namespace

Rim::Rim(const Grid& grid) : grid_(grid), exists_(!grid.is_unbounded()), inside_(box_of(grid)) {}

void Rim::advance(TileMap& map, Phase from, const Stride& stride,
                  std::span<const TileIndex> tiles) const {
    const Phase to = 1 - from;
    const bool fenced = grid_.topology() == Grid::Topology::plane && stride.generations > 1;
    std::array<TileCells, 4 * widest_batch> results;
    std::array<Fence, 4 * widest_batch> fences;
    while (!tiles.empty()) {
        const auto some = tiles.first(std::min(tiles.size(), results.size()));
        tiles = tiles.subspan(some.size());
        for (std::size_t i = 0; fenced && i < some.size(); ++i) {
            const Box window =
                Box::square(corner_of(map.place(some[i]), to), tile_side).grown(full_stride);
            fences[i] = {bits_between(inside_.left - window.left, inside_.right - window.left),
                         bits_between(inside_.top - window.top, inside_.bottom - window.top)};
        }
        preview_tiles(map.arrays(from), stride, some, fenced ? fences.data() : nullptr,
                      results.data());
        for (std::size_t i = 0; i < some.size(); ++i) {
            const Point corner = corner_of(map.place(some[i]), to);
            results[i] ^= map.rows(some[i], to);
            const TileCells changed = clipped(results[i], corner, inside_);
            if (changed.merged() != 0) {
                map.rows(some[i], to) ^= changed;
                map.wake_readers(some[i], to, changed);
                flip_ghosts(map, to, corner, changed);
            }
        }
    }
}

void Rim::flip_ghosts(TileMap& map, Phase phase, Point corner, const TileCells& changed) const {
    if (grid_.topology() == Grid::Topology::torus) {
        flip_torus_ghosts(map, phase, corner, changed);
    } else if (grid_.topology() != Grid::Topology::plane) {
        TileCells on_edge = clipped(changed, corner, inside_.grown(-1));
        on_edge ^= changed;
        for (int y = 0; y < tile_side; ++y) {
            for (Row row = on_edge[y]; row != 0; row &= row - 1) {
                flip_mirrored_ghosts(map, phase, {corner.x + std::countr_zero(row), corner.y + y});
            }
        }
    }
}

void Rim::flip_torus_ghosts(TileMap& map, Phase phase, Point corner,
                            const TileCells& changed) const {
    const auto flip_copy = [&](std::int64_t across, std::int64_t down) {
        if (across == 0 && down == 0) {
            return;
        }
        const Point copy{corner.x + (across * grid_.width()) - (down * grid_.shift_x()),
                         corner.y + (down * grid_.height()) - (across * grid_.shift_y())};
        const TileCells ghosts = clipped(changed, copy, inside_.grown(full_stride));
        if (ghosts.merged() != 0) {
            std::array<std::uint64_t, tile_side> block{};
            std::ranges::copy(ghosts, block.begin());
            map.flip(copy, block, tile_side, phase);
        }
    };
    // The laps along a shifted side depend on those along the other, which go first.
    const bool down_first = grid_.shift_y() == 0;
    const Laps outer = down_first ? Laps(corner.y, grid_.height()) : Laps(corner.x, grid_.width());
    for (std::int64_t i = outer.first; i <= outer.last; ++i) {
        const Laps inner = down_first ? Laps(corner.x - (i * grid_.shift_x()), grid_.width())
                                      : Laps(corner.y - (i * grid_.shift_y()), grid_.height());
        for (std::int64_t j = inner.first; j <= inner.last; ++j) {
            flip_copy(down_first ? j : i, down_first ? i : j);
        }
    }
}

void Rim::flip_mirrored_ghosts(TileMap& map, Phase phase, Point cell) const {
    // Being neighbours is mutual, so a cell's ghosts lie beside the cells that it sees over the
    // edge.
    std::vector<Point> ghosts;
    for_each_outside_neighbour(cell, inside_, [&](Point over_the_edge) {
        for_each_outside_neighbour(*resolve(grid_, over_the_edge), inside_, [&](Point ghost) {
            if (std::ranges::count(ghosts, ghost) == 0 && resolve(grid_, ghost) == cell) {
                ghosts.push_back(ghost);
            }
        });
    });
    for (const Point ghost : ghosts) {
        map.flip(ghost, std::array<std::uint64_t, 1>{1}, 1, phase);
    }
}

} // namespace vivace::detail::sparse
