// The operations that make trees.
#include <algorithm>

#include "core/work.hpp"
#include "pattern/tree/fold.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {
namespace {

/// How far a window's corner lies inside a square of the tree's own lattice, along one axis.
class WindowOffset {
public:
    WindowOffset(const Integer& distance, Level level)
        : square_(distance >> level), inside_(distance - (square_ << level)) {
        while (aligned_levels_ < level && !inside_.bit(aligned_levels_)) {
            ++aligned_levels_;
        }
    }

    const Integer& square() const { return square_; }
    unsigned bit(Level index) const { return inside_.bit(index) ? 1 : 0; }
    /// Whether the window's squares of this level straddle two of the tree's.
    bool straddles(Level level) const { return level > aligned_levels_; }
    unsigned within_leaf() const { return static_cast<unsigned>((inside_ % leaf_side).to_int64()); }

private:
    Integer square_;
    Integer inside_;
    Level aligned_levels_ = 0;
};

/// Above its own level, the root stands for the larger square that has it in the top-left corner.
Quad quarters_at(const Tree& tree, NodeId id, Level level) {
    return level > tree.level ? Quad{id, 0, 0, 0} : tree.store->quarters(id);
}

NodeId square_at(const Tree& tree, const Integer& column, const Integer& row, Level level) {
    const Level depth = tree.level - std::min(level, tree.level);
    if (column < 0 || row < 0 || column.bit_width() > depth || row.bit_width() > depth) {
        return 0;
    }
    NodeId id = tree.root;
    for (Level bit = depth; bit-- > 0 && id != 0;) {
        id = tree.store->quarters(id)[(row.bit(bit) ? 2 : 0) + (column.bit(bit) ? 1 : 0)];
    }
    return id;
}

/// How a square meets a range along one axis: not at all, or holding neither, either or both ends.
constexpr NodeId meets_range = 1;
constexpr NodeId holds_first = 2;
constexpr NodeId holds_last = 4;

NodeId half_of_range(NodeId whole, bool far_half, bool first_is_far, bool last_is_far) {
    const bool has_first = (whole & holds_first) != 0;
    const bool has_last = (whole & holds_last) != 0;
    if (far_half ? has_last && !last_is_far : has_first && first_is_far) {
        return 0;
    }
    return meets_range | (has_first && first_is_far == far_half ? holds_first : 0) |
           (has_last && last_is_far == far_half ? holds_last : 0);
}

std::uint32_t range_in_leaf(NodeId kind, const Integer& first, const Integer& last) {
    const std::int64_t from = (kind & holds_first) != 0 ? (first % leaf_side).to_int64() : 0;
    const std::int64_t to =
        (kind & holds_last) != 0 ? (last % leaf_side).to_int64() + 1 : leaf_side;
    return static_cast<std::uint32_t>(low_bits(to) & ~low_bits(from));
}

} // namespace

Level level_to_cover(const Rect& area) {
    const Integer side = std::max({area.width, area.height, Integer(leaf_side)});
    return static_cast<Level>((side - 1).bit_width());
}

Tree Tree::window(std::shared_ptr<NodeStore> target, const Integer& left, const Integer& top,
                  Level window_level) const {
    const NodeId id = name_window(
        left, top, window_level, [&](const Leaf& leaf) { return target->add(leaf); },
        [&](const Quad& quarters, Level) { return target->add(quarters); });
    return {std::move(target), id, window_level, left, top};
}

NodeId Tree::name_window(const Integer& left, const Integer& top, Level window_level,
                         const std::function<NodeId(const Leaf&)>& name_leaf,
                         const std::function<NodeId(const Quad&, Level)>& name_node) const {
    const WindowOffset dx(left - x, window_level);
    const WindowOffset dy(top - y, window_level);
    // Leaving out the squares that a block does not need makes more blocks equal.
    const auto trimmed = [&](Quad block, Level at) {
        if (!dx.straddles(at)) {
            block[1] = block[3] = 0;
        }
        if (!dy.straddles(at)) {
            block[2] = block[3] = 0;
        }
        return block;
    };
    const auto split = [&](const Quad& block, Level at) {
        auto blocks = split_block(block, dx.bit(at - 1), dy.bit(at - 1),
                                  [&](NodeId id) { return quarters_at(*this, id, at); });
        for (Quad& smaller : blocks) {
            smaller = trimmed(smaller, at - 1);
        }
        return blocks;
    };
    const auto cut_leaf = [&, right = dx.within_leaf(),
                           down = dy.within_leaf()](const Quad& block) {
        Leaf leaf;
        for (unsigned row = 0; row < leaf_side; ++row) {
            leaf[row] = static_cast<std::uint32_t>(block_row(*store, block, row + down) >> right);
        }
        return name_leaf(leaf);
    };

    Quad block{};
    for (int q = 0; q < 4; ++q) {
        block[q] = square_at(*this, dx.square() + (q % 2), dy.square() + (q / 2), window_level);
    }
    return fold(trimmed(block, window_level), window_level, split, cut_leaf,
                [&](NodeId nw, NodeId ne, NodeId sw, NodeId se, Level at) {
                    return name_node({nw, ne, sw, se}, at);
                });
}

Tree Tree::oriented(Orientation turn) const {
    Tree result{std::make_shared<NodeStore>(), 0, level, turn.swaps ? y : x, turn.swaps ? x : y};
    result.x = turn.mirrors_x ? 1 - result.x - Integer::power_of_two(level) : result.x;
    result.y = turn.mirrors_y ? 1 - result.y - Integer::power_of_two(level) : result.y;
    const unsigned mirrors = (turn.mirrors_x ? 1 : 0) + (turn.mirrors_y ? 2 : 0);
    const auto split = [&](NodeId id, Level) {
        Quad old = store->quarters(id);
        if (turn.swaps) {
            std::swap(old[1], old[2]);
        }
        return Quad{old[mirrors], old[mirrors ^ 1U], old[mirrors ^ 2U], old[mirrors ^ 3U]};
    };
    const auto turn_leaf = [&](NodeId id) {
        Leaf leaf = store->leaf(id);
        if (turn.swaps) {
            transpose_square(leaf);
        }
        for (int row = 0; turn.mirrors_x && row < leaf_side; ++row) {
            leaf[row] = static_cast<std::uint32_t>(mirror_word(leaf[row]) >> leaf_side);
        }
        if (turn.mirrors_y) {
            std::ranges::reverse(leaf);
        }
        return result.store->add(leaf);
    };
    result.root = fold(root, level, split, turn_leaf, joined_in(*result.store));
    return result;
}

Tree Tree::cropped(const Rect& area) const {
    const auto scratch = std::make_shared<NodeStore>();
    const std::optional<Rect> part = overlap_of(area, extent());
    if (!part) {
        return {scratch};
    }
    // A square twice the part's size can start on the tree's own lattice, so nothing is shifted.
    const Level lattice = level_to_cover(*part);
    const auto snapped = [&](const Integer& place, const Integer& origin) {
        return origin + (((place - origin) >> lattice) << lattice);
    };
    Tree result = window(scratch, snapped(part->x, x), snapped(part->y, y), lattice + 1);
    const NodeId mask = add_rectangle_to(
        *scratch, {part->x - result.x, part->y - result.y, part->width, part->height},
        result.level);
    result.root = combine(SetOperation::both, *scratch, result.root, mask, result.level);
    return result.compacted();
}

void Tree::set(const Integer& cell_x, const Integer& cell_y, bool alive) {
    Tree grown = *this;
    while (!covers(grown.extent(), cell_x, cell_y)) {
        const Integer side = Integer::power_of_two(grown.level++);
        const bool leftward = cell_x < grown.x;
        const bool upward = cell_y < grown.y;
        Quad quarters{};
        quarters[(upward ? 2 : 0) + (leftward ? 1 : 0)] = grown.root;
        grown.root = store->add(quarters);
        grown.x -= leftward ? side : 0;
        grown.y -= upward ? side : 0;
    }
    const Integer column = cell_x - grown.x;
    const Integer row = cell_y - grown.y;
    std::vector<std::pair<Quad, int>> path;
    NodeId id = grown.root;
    for (Level bit = grown.level; bit-- > leaf_level;) {
        const int quarter = (row.bit(bit) ? 2 : 0) + (column.bit(bit) ? 1 : 0);
        id = path.emplace_back(store->quarters(id), quarter).first[quarter];
    }
    Leaf leaf = store->leaf(id);
    std::uint32_t& cells = leaf[(row % leaf_side).to_int64()];
    const std::uint32_t cell = 1U << (column % leaf_side).to_int64();
    cells = alive ? cells | cell : cells & ~cell;
    for (id = store->add(leaf); !path.empty(); path.pop_back()) {
        auto& [quarters, quarter] = path.back();
        quarters[quarter] = id;
        id = store->add(quarters);
    }
    grown.root = id;
    *this = std::move(grown);
}

NodeId add_tile_to(NodeStore& store, const Tile& tile) {
    Quad quarters{};
    for (unsigned q = 0; q < 4; ++q) {
        Leaf leaf;
        for (unsigned row = 0; row < leaf_side; ++row) {
            leaf[row] =
                static_cast<std::uint32_t>(tile[(q / 2 * leaf_side) + row] >> (q % 2 * leaf_side));
        }
        quarters[q] = store.add(leaf);
    }
    return store.add(quarters);
}

NodeId join_tiles(NodeStore& store, std::vector<PlacedSquare> tiles, Level top) {
    // In Z order, the quarters of a square are neighbours at every level.
    std::ranges::sort(tiles, [](const PlacedSquare& a, const PlacedSquare& b) {
        const std::int64_t columns = a.column ^ b.column;
        const std::int64_t rows = a.row ^ b.row;
        return rows < columns && rows < (rows ^ columns) ? a.column < b.column : a.row < b.row;
    });
    for (Level level = tile_level; level < top; ++level) {
        std::size_t joined = 0;
        for (std::size_t i = 0; i < tiles.size();) {
            const std::int64_t column = tiles[i].column / 2;
            const std::int64_t row = tiles[i].row / 2;
            Quad quarters{};
            for (; i < tiles.size() && tiles[i].column / 2 == column && tiles[i].row / 2 == row;
                 ++i) {
                quarters[(2 * (tiles[i].row % 2)) + (tiles[i].column % 2)] = tiles[i].id;
            }
            tiles[joined++] = {column, row, store.add(quarters)};
            check_limits_at(joined);
        }
        tiles.resize(joined);
    }
    return tiles.empty() ? 0 : tiles.front().id;
}

NodeId add_rectangle_to(NodeStore& store, const Rect& area, Level top) {
    using Kinds = std::array<NodeId, 2>;
    const Integer last_x = area.x + area.width - 1;
    const Integer last_y = area.y + area.height - 1;
    const auto split = [&](const Kinds& kinds, Level level) {
        std::array<Kinds, 4> quarters{};
        for (unsigned q = 0; q < 4; ++q) {
            const NodeId across =
                half_of_range(kinds[0], q % 2 != 0, area.x.bit(level - 1), last_x.bit(level - 1));
            const NodeId down =
                half_of_range(kinds[1], q / 2 != 0, area.y.bit(level - 1), last_y.bit(level - 1));
            quarters[q] = across != 0 && down != 0 ? Kinds{across, down} : Kinds{};
        }
        return quarters;
    };
    const auto fill_leaf = [&](const Kinds& kinds) {
        const std::uint32_t columns = range_in_leaf(kinds[0], area.x, last_x);
        const std::uint32_t rows = range_in_leaf(kinds[1], area.y, last_y);
        Leaf leaf;
        for (unsigned row = 0; row < leaf_side; ++row) {
            leaf[row] = ((rows >> row) & 1U) != 0 ? columns : 0;
        }
        return store.add(leaf);
    };
    constexpr NodeId whole = meets_range | holds_first | holds_last;
    return fold(Kinds{whole, whole}, top, split, fill_leaf, joined_in(store));
}

NodeId combine(SetOperation operation, NodeStore& store, NodeId a, NodeId b, Level level) {
    using Pair = std::array<NodeId, 2>;
    const auto split = [&](const Pair& pair, Level) {
        const Quad first = store.quarters(pair[0]);
        const Quad second = store.quarters(pair[1]);
        std::array<Pair, 4> pairs{};
        for (unsigned q = 0; q < 4; ++q) {
            const bool vanishes = operation == SetOperation::both
                                      ? first[q] == 0 || second[q] == 0
                                      : operation == SetOperation::first_only &&
                                            (first[q] == 0 || first[q] == second[q]);
            pairs[q] = vanishes ? Pair{} : Pair{first[q], second[q]};
        }
        return pairs;
    };
    const auto combine_leaves = [&](const Pair& pair) {
        Leaf leaf;
        for (unsigned row = 0; row < leaf_side; ++row) {
            leaf[row] = combine_bits(operation, store.leaf(pair[0])[row], store.leaf(pair[1])[row]);
        }
        return store.add(leaf);
    };
    return fold(Pair{a, b}, level, split, combine_leaves, joined_in(store));
}

Tree to_tree(const Patch& patch, std::shared_ptr<NodeStore> target) {
    std::vector<PlacedSquare> tiles;
    patch.for_each_tile(patch.extent(), [&](std::int64_t x, std::int64_t y, const Tile& tile) {
        tiles.push_back({x / word_bits, y / word_bits, add_tile_to(*target, tile)});
    });
    const Level level = std::max(tile_level, level_to_cover(patch.extent()));
    const NodeId root = join_tiles(*target, std::move(tiles), level);
    return {std::move(target), root, level, patch.x, patch.y};
}

Tree combine(SetOperation operation, const Tree& a, const Tree& b) {
    Rect area = a.extent();
    if (operation == SetOperation::either) {
        // Starting on the larger tree's lattice leaves that one unshifted. Going by the bounds
        // keeps a long series of unions from adding a level each.
        const Tree& larger = a.store->bytes() >= b.store->bytes() ? a : b;
        const Rect hull = hull_of(a.bounds().value_or(area), b.bounds().value_or(area));
        const Level lattice = level_to_cover(hull);
        const Integer x = larger.x + (((hull.x - larger.x) >> lattice) << lattice);
        const Integer y = larger.y + (((hull.y - larger.y) >> lattice) << lattice);
        area = hull_of(hull, {x, y, 1, 1});
    }
    const auto scratch = std::make_shared<NodeStore>();
    Tree result = a.window(scratch, area.x, area.y, level_to_cover(area));
    const NodeId other = b.window(scratch, area.x, area.y, result.level).root;
    result.root = combine(operation, *scratch, result.root, other, result.level);
    return result.compacted();
}

} // namespace vivace::detail
