#include "engine/hash/motion.hpp"

#include <algorithm>
#include <bit>

#include "core/topology.hpp"
#include "pattern/tree/fold.hpp"

namespace vivace::detail {
namespace {

constexpr int lap = 4;
constexpr unsigned axes = 4;
/// A lap's move in each direction: the rising one of each axis, and then their opposites.
constexpr std::array<Point, std::size_t{2} * axes> unit_moves = {
    {{0, -2}, {2, 0}, {-1, -1}, {1, -1}, {0, 2}, {-2, 0}, {1, 1}, {-1, 1}}};
constexpr unsigned all_directions = 255;

Tile rows_of(const Leaf* leaves, const Quad& tile) {
    Tile rows;
    for (std::size_t y = 0; y < leaf_side; ++y) {
        rows[y] = leaves[tile[0]][y] | (Word{leaves[tile[1]][y]} << leaf_side);
        rows[y + leaf_side] = leaves[tile[2]][y] | (Word{leaves[tile[3]][y]} << leaf_side);
    }
    return rows;
}

/// Those of `directions` in which `before` moves to `after`, leaving out a margin.
unsigned matching_moves(const Tile& before, const Tile& after, int margin, unsigned directions) {
    const Word columns = low_bits(word_bits - margin) & ~low_bits(margin);
    for (unsigned rest = directions; rest != 0; rest &= rest - 1) {
        const auto [dx, dy] = unit_moves[std::countr_zero(rest)];
        for (int y = margin; y < word_bits - margin; ++y) {
            if (((std::rotl(before[y - dy], static_cast<int>(dx)) ^ after[y]) & columns) != 0) {
                directions &= ~(1U << std::countr_zero(rest));
                break;
            }
        }
    }
    return directions;
}

/// The tile kernel gives only a tile's middle, so the rest comes from tiles that overhang it.
unsigned directions_of_tile(const TileAdvancer& advance, const Leaf* leaves, const Quad& tile) {
    constexpr int half = leaf_side / 2;
    const Tile before = rows_of(leaves, tile);
    Tile after{};
    alignas(Pages::alignment) std::array<Leaf, 9> middles;
    advance(false, lap, leaves, std::span(&tile, 1), middles.data());
    for (int y = 0; y < leaf_side; ++y) {
        after[y + half] = Word{middles[0][y]} << half;
    }
    const unsigned directions = matching_moves(before, after, half, all_directions);
    if (directions == 0) {
        return 0;
    }
    const auto [nw, ne, sw, se] = tile;
    const std::array<Quad, 9> around = {{{0, 0, 0, nw},
                                         {0, 0, nw, ne},
                                         {0, 0, ne, 0},
                                         {0, nw, 0, sw},
                                         tile,
                                         {ne, 0, se, 0},
                                         {0, sw, 0, 0},
                                         {sw, se, 0, 0},
                                         {se, 0, 0, 0}}};
    advance(false, lap, leaves, around, middles.data());
    for (std::size_t y = 0; y < word_bits; ++y) {
        const Leaf* const three = &middles[3 * ((y + half) / leaf_side)];
        const std::size_t row = (y + half) % leaf_side;
        after[y] = (three[0][row] >> half) | (Word{three[1][row]} << half) |
                   (Word{three[2][row]} << (3 * half));
    }
    return matching_moves(before, after, lap, directions);
}

constexpr unsigned lane_width = 8;
constexpr unsigned lane_numbers = 52;

std::uint64_t renumbered_lanes(std::uint64_t lanes, std::uint64_t more) {
    more %= lane_numbers;
    return ((lanes << more) | (lanes >> (lane_numbers - more))) & low_bits(lane_numbers);
}

/// The line of the cell, or of the quarter, (x, y) in a square whose last column is `last`.
std::uint32_t line_at(unsigned axis, std::uint32_t x, std::uint32_t y, std::uint32_t last) {
    return std::array{x, y, x + last - y, x + y}[axis];
}

} // namespace

Leaf rising_cells(std::span<const Leaf, 4> quarters, const Leaf& centre, unsigned generations) {
    if (generations % lap != 0 || is_empty(centre)) {
        return {};
    }
    const std::int64_t laps = generations / lap;
    // Loops of a fixed length over whole columns compile to vectors.
    std::array<std::array<std::uint32_t, word_bits>, 2> halves;
    for (std::size_t q = 0; q < 4; ++q) {
        std::memcpy(&halves[q % 2][q / 2 * leaf_side], quarters[q].data(), sizeof(Leaf));
    }
    const Leaf cells = centre;
    // Where a cell within two columns is not as a move would have it, with two spare rows at either
    // end.
    std::array<std::uint32_t, leaf_side + 4> wrong{};
    Leaf found{};
    for (const auto [dx, dy] : std::span(unit_moves).first(axes)) {
        const auto left = static_cast<unsigned>((leaf_side / 2) - (dx * laps));
        const std::int64_t top = (leaf_side / 2) - (dy * laps);
        for (std::int64_t y = 0; y < leaf_side; ++y) {
            const std::uint32_t moved =
                (halves[0][top + y] >> left) | (halves[1][top + y] << (leaf_side - left));
            const std::uint32_t off = moved ^ cells[y];
            const std::uint32_t near = off | (off << 1U) | (off >> 1U);
            wrong[y + 2] = near | (near << 1U) | (near >> 1U);
        }
        for (std::size_t y = 0; y < leaf_side; ++y) {
            found[y] |=
                cells[y] & ~(wrong[y] | wrong[y + 1] | wrong[y + 2] | wrong[y + 3] | wrong[y + 4]);
        }
    }
    return found;
}

bool has_opposed_streams(const Cells& cells, const Rule& rule) {
    constexpr double least_tiles = 100;
    constexpr double least_share = 0.02;
    const Tree tree = cells.tree();
    if (tree.empty() || tree.level <= tile_level) {
        return false;
    }
    const TileAdvancer advance = two_state_advancer(rule);
    // How many tiles travel in each direction alone, and then how many there are.
    using MoveCounts = std::array<double, unit_moves.size() + 1>;
    const auto of_tile = [&](NodeId id) {
        MoveCounts counts{};
        const unsigned directions =
            directions_of_tile(advance, &tree.store->leaf(0), tree.store->quarters(id));
        counts[std::has_single_bit(directions) ? std::countr_zero(directions) : unit_moves.size()] =
            1;
        counts.back() = 1;
        return counts;
    };
    const auto sum = [](MoveCounts nw, const MoveCounts& ne, const MoveCounts& sw,
                        const MoveCounts& se, Level) {
        for (std::size_t i = 0; i < nw.size(); ++i) {
            nw[i] += ne[i] + sw[i] + se[i];
        }
        return nw;
    };
    // One level less makes the fold end at tiles.
    const MoveCounts counts =
        fold(tree.root, tree.level - 1, quarters_in(*tree.store), of_tile, sum);
    double opposed = 0;
    for (unsigned axis = 0; axis < axes; ++axis) {
        opposed += std::min(counts[axis], counts[axis + axes]);
    }
    return opposed >= std::max(least_tiles, least_share * counts.back());
}

std::optional<bool> MotionTable::pass_each_other(NodeId rising, NodeId other, Level level,
                                                 Allowance& allowance) {
    if (level > highest_level) {
        return false;
    }
    if (std::exchange(numbering_, shared_.heap.numbering()) != shared_.heap.numbering()) {
        blocks_.clear();
    }
    const std::optional<unsigned> back = directions(other, level, allowance);
    const std::optional<unsigned> forth =
        back && *back >> axes != 0 ? directions(rising, level, allowance) : back;
    if (!forth) {
        return std::nullopt;
    }
    const unsigned shared_axes = *forth & (*back >> axes);
    if (shared_axes == 0 || rising == 0 || other == 0) {
        return shared_axes != 0;
    }
    const auto axis = static_cast<unsigned>(std::countr_zero(shared_axes));
    // Within a lap each may stray by 3 cells, and cells 2 apart share a neighbour. That makes one
    // lane, or two where the lines are diagonal and half a cell apart.
    Lanes reached = lanes(rising, level, axis);
    for (int round = axis < 2 ? 1 : 2; round > 0; --round) {
        reached |= renumbered_lanes(reached, 1) | renumbered_lanes(reached, lane_numbers - 1);
    }
    return (reached & lanes(other, level, axis)) == 0;
}

MotionTable::Entry& MotionTable::entry(NodeId id) {
    const std::size_t block = id / block_size;
    if (block >= blocks_.size()) {
        blocks_.resize(block + 1);
    }
    if (!blocks_[block]) {
        blocks_[block] = std::make_unique<std::array<Entry, block_size>>();
    }
    return (*blocks_[block])[id % block_size];
}

std::optional<unsigned> MotionTable::directions(NodeId id, Level level, Allowance& allowance) {
    if (id == 0) {
        return all_directions;
    }
    Entry& known = entry(id);
    if (known.has_directions != 0) {
        return static_cast<unsigned>(known.directions);
    }
    SquareHeap& heap = shared_.heap;
    const Quad quarters = heap.nodes()[id].quarters;
    unsigned shared = all_directions;
    const auto narrow_by = [&](std::span<const NodeId> parts) {
        for (std::size_t i = 0; shared != 0 && i < parts.size(); ++i) {
            const std::optional<unsigned> own = directions(parts[i], level - 1, allowance);
            if (!own) {
                return false;
            }
            shared &= *own;
        }
        return true;
    };
    if (level == tile_level) {
        shared = directions_of_tile(shared_.advance_tiles, heap.leaves(), quarters);
    } else if (!narrow_by(quarters) || !heap.reserve(allowance, 5, 0)) {
        return std::nullopt;
    } else if (shared != 0) {
        std::array<Quad, 5> straddling{};
        std::array<NodeId, 5> ids{};
        list_straddling(heap.nodes(), quarters, straddling.data());
        heap.add(straddling, ids.data(), allowance);
        if (!narrow_by(ids)) {
            return std::nullopt;
        }
    }
    known.has_directions = 1;
    known.directions = shared;
    return shared;
}

MotionTable::Lanes MotionTable::lanes(NodeId id, Level level, unsigned axis) {
    Entry& known = entry(id);
    if (known.axis == axis + 1) {
        return known.lanes;
    }
    Lanes all = 0;
    const Quad quarters = shared_.heap.nodes()[id].quarters;
    if (level == tile_level) {
        const Tile rows = rows_of(shared_.heap.leaves(), quarters);
        for (std::uint32_t y = 0; y < word_bits; ++y) {
            for (Word rest = rows[y]; rest != 0; rest &= rest - 1) {
                all |= Lanes{1} << (line_at(axis, std::countr_zero(rest), y, word_bits - 1) /
                                    lane_width);
            }
        }
    }
    for (std::uint32_t q = 0; level > tile_level && q < 4; ++q) {
        if (quarters[q] != 0) {
            const auto offset = std::uint64_t{line_at(axis, q % 2, q / 2, 1)} << (level - 1);
            all |= renumbered_lanes(lanes(quarters[q], level - 1, axis), offset / lane_width);
        }
    }
    known.axis = axis + 1;
    known.lanes = all;
    return all;
}

} // namespace vivace::detail
