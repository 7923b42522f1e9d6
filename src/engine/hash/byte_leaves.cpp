#include "engine/hash/byte_leaves.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "engine/hash/worker.hpp"
#include "pattern/states.hpp"
#include "pattern/tree/fold.hpp"

namespace vivace::detail {
namespace {

constexpr std::size_t leaf_cells = leaf_side >> ByteLeaves::scale;

/// The states of as many cells as a leaf of bits holds.
using StateSquare = std::array<std::array<std::uint8_t, leaf_side>, leaf_side>;

const std::uint8_t* bytes_of(const Leaf& leaf) {
    return reinterpret_cast<const std::uint8_t*>(leaf.data());
}

std::uint8_t* bytes_of(Leaf& leaf) {
    return reinterpret_cast<std::uint8_t*>(leaf.data());
}

/// Copies the part of `states` that is `side` wide from (x, y), to or from a square of the store.
struct SquareCopier {
    StateSquare& states;

    void read(const NodeStore& store, NodeId id, std::size_t side = leaf_side, std::size_t x = 0,
              std::size_t y = 0) const {
        for (std::size_t row = 0; id < 0 && row < side; ++row) {
            std::memcpy(&states[y + row][x], bytes_of(store.leaf(id)) + (row * side), side);
        }
        for (std::size_t q = 0; id > 0 && q < 4; ++q) {
            read(store, store.quarters(id)[q], side / 2, x + (q % 2 * side / 2),
                 y + (q / 2 * side / 2));
        }
    }

    NodeId write(NodeStore& store, std::size_t side = leaf_side, std::size_t x = 0,
                 std::size_t y = 0) const {
        if (side == leaf_cells) {
            Leaf leaf{};
            for (std::size_t row = 0; row < side; ++row) {
                std::memcpy(bytes_of(leaf) + (row * side), &states[y + row][x], side);
            }
            return store.add(leaf);
        }
        Quad quarters{};
        for (std::size_t q = 0; q < 4; ++q) {
            quarters[q] = write(store, side / 2, x + (q % 2 * side / 2), y + (q / 2 * side / 2));
        }
        return store.add(quarters);
    }
};

/// Bit `plane` of each state.
Leaf plane_of(const StateSquare& states, std::size_t plane) {
    Leaf leaf{};
    for (std::size_t y = 0; y < leaf_side; ++y) {
        for (std::size_t x = 0; x < leaf_side; x += 8) {
            Word eight = 0;
            std::memcpy(&eight, &states[y][x], sizeof eight);
            leaf[y] |= gather_low_bits(eight >> plane) << x;
        }
    }
    return leaf;
}

} // namespace

ByteLeaves::ByteLeaves(const Rule& rule) : kernel_(rule), planes_(planes_for(rule.states())) {}

Tree ByteLeaves::pack(const Cells& cells) const {
    const Rect area = cells.extent();
    const Level level = level_to_cover(area);
    Tree packed{std::make_shared<NodeStore>(), 0, level + scale, area.x, area.y};
    // A key has room for few ids, so the planes are added one at a time.
    for (std::size_t plane = 0; plane < cells.planes().size(); ++plane) {
        const Tree bits = cells.planes()[plane].tree().window(std::make_shared<NodeStore>(), area.x,
                                                              area.y, level);
        const auto old = std::exchange(packed.store, std::make_shared<NodeStore>());
        using Both = std::array<NodeId, 2>;
        const auto split = [&](const Both& both, Level) {
            const Quad a = old->quarters(both[0]);
            const Quad b = bits.store->quarters(both[1]);
            return std::array<Both, 4>{{{a[0], b[0]}, {a[1], b[1]}, {a[2], b[2]}, {a[3], b[3]}}};
        };
        const auto add_plane = [&](const Both& both) {
            StateSquare states{};
            const SquareCopier copier{states};
            copier.read(*old, both[0]);
            for (std::size_t y = 0; y < leaf_side; ++y) {
                for (auto rest = bits.store->leaf(both[1])[y]; rest != 0; rest &= rest - 1) {
                    states[y][std::countr_zero(rest)] |= 1U << plane;
                }
            }
            return copier.write(*packed.store);
        };
        packed.root =
            fold(Both{packed.root, bits.root}, level, split, add_plane, joined_in(*packed.store));
    }
    return packed;
}

Cells ByteLeaves::unpack(const Tree& tree) const {
    // A square of each plane, and then of their union.
    using Squares = std::array<NodeId, 9>;
    std::vector<std::shared_ptr<NodeStore>> stores(planes_ + 1);
    // The heap's own limit bounds this copy, and an engine that is full must still give it.
    std::ranges::generate(stores, [] { return std::make_shared<NodeStore>(); });
    const auto of_leaf = [&](NodeId id) {
        StateSquare states{};
        SquareCopier{states}.read(*tree.store, id);
        Squares squares{};
        Leaf occupied{};
        for (int plane = 0; plane < planes_; ++plane) {
            const Leaf bits = plane_of(states, plane);
            squares[plane] = stores[plane]->add(bits);
            std::ranges::transform(occupied, bits, occupied.begin(), std::bit_or());
        }
        squares[planes_] = stores[planes_]->add(occupied);
        return squares;
    };
    const auto join = [&](const Squares& nw, const Squares& ne, const Squares& sw,
                          const Squares& se, Level) {
        Squares squares{};
        for (std::size_t i = 0; i < stores.size(); ++i) {
            squares[i] = stores[i]->add(Quad{nw[i], ne[i], sw[i], se[i]});
        }
        return squares;
    };
    const Level level = tree.level - scale;
    const Squares roots = fold(tree.root, level, quarters_in(*tree.store), of_leaf, join);
    std::vector<Cells> planes;
    planes.reserve(stores.size());
    for (std::size_t i = 0; i < stores.size(); ++i) {
        planes.emplace_back(Tree{std::move(stores[i]), roots[i], level, tree.x, tree.y});
    }
    Cells occupied = std::move(planes.back());
    planes.pop_back();
    return Cells::from_planes(std::move(planes), std::move(occupied));
}

Leaf ByteLeaves::occupied_cells(const Leaf& leaf) {
    Leaf cells{};
    for (std::size_t y = 0; y < leaf_cells; ++y) {
        for (std::size_t x = 0; x < leaf_cells; ++x) {
            cells[y << scale] |= (bytes_of(leaf)[(y * leaf_cells) + x] != 0 ? 1U : 0U)
                                 << (x << scale);
        }
    }
    return cells;
}

std::optional<Rect> ByteLeaves::bounds(const Tree& tree) {
    const std::optional<Rect> spread = tree.bounds(occupied_cells);
    if (!spread) {
        return std::nullopt;
    }
    return Rect{tree.x + ((spread->x - tree.x) >> scale), tree.y + ((spread->y - tree.y) >> scale),
                (spread->width >> scale) + 1, (spread->height >> scale) + 1};
}

/// The tiles lie side by side as one patch. What each sees of the next spoils only its margin.
void ByteLeaves::advance_tiles(unsigned generations, const Leaf* leaves,
                               std::span<const Quad> tiles, Leaf* centres) const {
    constexpr std::size_t side = leaf_cells;
    constexpr std::size_t rows = 2 * side;
    constexpr std::size_t padding = std::size_t{2} * cell_row_slack;
    const std::size_t width = rows * tiles.size();
    const std::size_t stride = width + padding;
    alignas(64) std::array<std::uint8_t, 2 * rows*((rows * largest_batch) + padding)> buffer;
    std::memset(buffer.data(), 0, 2 * rows * stride);
    std::uint8_t* now = &buffer[cell_row_slack / 2];
    std::uint8_t* next = now + (rows * stride);

    for (std::size_t i = 0; i < tiles.size(); ++i) {
        for (std::size_t q = 0; q < 4; ++q) {
            const std::uint8_t* const from = bytes_of(leaves[tiles[i][q]]);
            std::uint8_t* const to = now + (q / 2 * side * stride) + (i * rows) + (q % 2 * side);
            for (std::size_t y = 0; y < side; ++y) {
                std::memcpy(to + (y * stride), from + (y * side), side);
            }
        }
    }
    for (std::size_t top = (side / 2) + 1 - (generations >> scale); top <= side / 2; ++top) {
        kernel_.step({.in = now + (top * stride) + top,
                      .in_stride = static_cast<std::ptrdiff_t>(stride),
                      .out = next + (top * stride) + top,
                      .out_stride = static_cast<std::ptrdiff_t>(stride),
                      .width = static_cast<int>(width),
                      .height = static_cast<int>(rows - (2 * top)),
                      .skipped_columns = static_cast<int>(2 * top / 4 * 4)});
        std::swap(now, next);
    }
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        centres[i] = {};
        for (std::size_t y = 0; y < side; ++y) {
            std::memcpy(bytes_of(centres[i]) + (y * side),
                        now + ((y + (side / 2)) * stride) + (i * rows) + (side / 2), side);
        }
    }
}

} // namespace vivace::detail
