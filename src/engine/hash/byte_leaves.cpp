#include "engine/hash/byte_leaves.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "core/rule/traits.hpp"
#include "engine/hash/hash_life.hpp"
#include "kernel/states/cell_kernel.hpp"
#include "pattern/states.hpp"
#include "pattern/tree/fold.hpp"

namespace vivace::detail {
namespace {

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
    Level scale;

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
        if (side << scale == leaf_side) {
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

Tree packed_in_bytes(const Cells& cells, Level scale) {
    const Rect area = cells.extent();
    const Level level = level_to_cover(area);
    // A key has room for few ids, so the planes are first stacked, one at a time, in a tree whose
    // leaves list a leaf of each.
    const auto bits = std::make_shared<NodeStore>();
    NodeStore stacks;
    NodeId root = 0;
    for (std::size_t plane = 0; plane < cells.planes().size(); ++plane) {
        using Both = std::array<NodeId, 2>;
        const auto split = [&](const Both& both, Level) {
            const Quad a = stacks.quarters(both[0]);
            const Quad b = bits->quarters(both[1]);
            return std::array<Both, 4>{{{a[0], b[0]}, {a[1], b[1]}, {a[2], b[2]}, {a[3], b[3]}}};
        };
        const auto add_plane = [&](const Both& both) {
            Leaf ids = stacks.leaf(both[0]);
            ids[plane] = static_cast<std::uint32_t>(both[1]);
            return stacks.add(ids);
        };
        const NodeId own = cells.planes()[plane].tree().window(bits, area.x, area.y, level).root;
        root = fold(Both{root, own}, level, split, add_plane, joined_in(stacks));
    }
    const auto store = std::make_shared<NodeStore>();
    const auto spell_out = [&](NodeId stack) {
        StateSquare states{};
        for (std::size_t plane = 0; plane < cells.planes().size(); ++plane) {
            const Leaf& rows = bits->leaf(static_cast<NodeId>(stacks.leaf(stack)[plane]));
            for (std::size_t y = 0; y < leaf_side; ++y) {
                for (auto rest = rows[y]; rest != 0; rest &= rest - 1) {
                    states[y][std::countr_zero(rest)] |= 1U << plane;
                }
            }
        }
        return SquareCopier{states, scale}.write(*store);
    };
    root = fold(root, level, quarters_in(stacks), spell_out, joined_in(*store));
    return {store, root, level + scale, area.x, area.y};
}

Cells unpacked_from_bytes(const Tree& tree, Level scale, int plane_count) {
    // A square of each plane, and then of their union.
    using Squares = std::array<NodeId, 9>;
    std::vector<std::shared_ptr<NodeStore>> stores(plane_count + 1);
    // The heap's own limit bounds this copy, and an engine that is full must still give it.
    std::ranges::generate(stores, [] { return std::make_shared<NodeStore>(); });
    const auto of_leaf = [&](NodeId id) {
        StateSquare states{};
        SquareCopier{states, scale}.read(*tree.store, id);
        Squares squares{};
        Leaf occupied{};
        for (int plane = 0; plane < plane_count; ++plane) {
            const Leaf bits = plane_of(states, plane);
            squares[plane] = stores[plane]->add(bits);
            std::ranges::transform(occupied, bits, occupied.begin(), std::bit_or());
        }
        squares[plane_count] = stores[plane_count]->add(occupied);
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

/// A `LeafReader`: each cell that is not in state 0 is one bit, at 2^`scale` times its place.
template <Level scale>
Leaf occupied_cells(const Leaf& leaf) {
    constexpr std::size_t leaf_cells = leaf_side >> scale;
    Leaf cells{};
    for (std::size_t y = 0; y < leaf_cells; ++y) {
        for (std::size_t x = 0; x < leaf_cells; ++x) {
            cells[y << scale] |= (bytes_of(leaf)[(y * leaf_cells) + x] != 0 ? 1U : 0U)
                                 << (x << scale);
        }
    }
    return cells;
}

/// The tiles lie side by side as one patch. What each sees of the next spoils only its margin.
template <Level scale>
void advance_byte_tiles(const CellKernel& kernel, bool /*odd*/, unsigned generations,
                        const Leaf* leaves, std::span<const Quad> tiles, Leaf* centres) {
    constexpr std::size_t side = leaf_side >> scale;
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
        kernel.step({.in = now + (top * stride) + top,
                     .in_stride = static_cast<std::ptrdiff_t>(stride),
                     .out = next + (top * stride) + top,
                     .out_stride = static_cast<std::ptrdiff_t>(stride),
                     .width = static_cast<int>(width),
                     .height = static_cast<int>(rows - (2 * top))});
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

template <Level scale>
class ByteHashLife final : public HashLife {
public:
    ByteHashLife(const Cells& cells, const Setup& setup)
        : HashLife(packed_in_bytes(cells, scale), setup,
                   {std::bind_front(advance_byte_tiles<scale>, CellKernel(setup.rule)), false,
                    scale, occupied_cells<scale>},
                   setup.memory / 16),
          planes_(planes_for(setup.rule.states())) {}

    std::optional<Rect> bounds() override {
        const Tree all = tree();
        const std::optional<Rect> spread = all.bounds(occupied_cells<scale>);
        if (!spread) {
            return std::nullopt;
        }
        return Rect{all.x + ((spread->x - all.x) >> scale), all.y + ((spread->y - all.y) >> scale),
                    (spread->width >> scale) + 1, (spread->height >> scale) + 1};
    }

private:
    bool is_plain() const override { return false; }
    Cells assemble() const override { return unpacked_from_bytes(tree(), scale, planes_); }

    int planes_;
};

} // namespace

std::unique_ptr<Stepper> make_byte_hash_life(const Cells& cells, const Setup& setup) {
    if (traits_of(setup.rule).higher_states == HigherStates::anything) { // A table.
        return std::make_unique<ByteHashLife<3>>(cells, setup);
    }
    return std::make_unique<ByteHashLife<2>>(cells, setup);
}

} // namespace vivace::detail
