/// The one way to compute something over a quadtree: level by level, each distinct square once.
///
/// The way down lists the distinct squares of each level, and the way up gives each a value from
/// the values of its quarters. Nothing recurses, so a tree may be any number of levels deep, and
/// only two levels of values exist at a time, which matters when they are huge integers.
///
/// A square is named by a key of a few ids, so that it can also be a pair of squares to combine,
/// or a block of four that a shifted square overlaps. The key of zeros is empty, with `Value{}`.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/work.hpp"
#include "pattern/tree/node_store.hpp"

namespace vivace::detail {

/// Numbers distinct keys in the order that they come. `Key{}` is number 0.
template <class Key>
class Numbering {
public:
    std::uint32_t number(const Key& key) {
        if (key == Key{}) {
            return 0;
        }
        std::uint32_t& slot = find(key);
        if (slot != 0) {
            return slot;
        }
        const auto fresh = static_cast<std::uint32_t>(keys_.size());
        slot = fresh;
        keys_.push_back(key);
        if (2 * keys_.size() > slots_.size()) {
            slots_.assign(4 * slots_.size(), 0);
            for (std::uint32_t known = 1; known <= fresh; ++known) {
                find(keys_[known]) = known;
            }
        }
        return fresh;
    }

    std::vector<Key> keys() && { return std::move(keys_); }

private:
    std::uint32_t& find(const Key& key) {
        Quad padded{};
        std::memcpy(padded.data(), &key, sizeof key);
        for (std::size_t place = hash_of(padded);; ++place) {
            std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
            if (slot == 0 || keys_[slot] == key) {
                return slot;
            }
        }
    }

    std::vector<Key> keys_{Key{}};
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(32);
};

/// The value of each of `roots`, which are squares of level `top`.
/// `split(key, level)` gives the keys of four quarters, `of_leaf(key)` the value of a leaf, and
/// `join(nw, ne, sw, se, level)` the value of a square from those of its quarters.
template <class Key, class Split, class OfLeaf, class Join>
auto fold_all(std::span<const Key> roots, Level top, const Split& split, const OfLeaf& of_leaf,
              const Join& join) {
    using Value = std::invoke_result_t<OfLeaf, Key>;
    using Links = std::vector<std::array<std::uint32_t, 4>>;

    Numbering<Key> distinct_roots;
    std::vector<std::uint32_t> root_numbers;
    root_numbers.reserve(roots.size());
    for (const Key& root : roots) {
        root_numbers.push_back(distinct_roots.number(root));
    }

    std::vector<Key> keys = std::move(distinct_roots).keys();
    std::vector<Links> layers;
    std::size_t visited = 0;
    for (Level level = top; level > leaf_level; --level) {
        Numbering<Key> below;
        Links& links = layers.emplace_back(keys.size());
        for (std::size_t i = 1; i < keys.size(); ++i) {
            check_limits_at(++visited);
            const std::array<Key, 4> quarters = split(keys[i], level);
            for (std::size_t q = 0; q < 4; ++q) {
                links[i][q] = below.number(quarters[q]);
            }
        }
        keys = std::move(below).keys();
    }

    std::vector<Value> values(keys.size());
    for (std::size_t i = 1; i < keys.size(); ++i) {
        check_limits_at(++visited);
        values[i] = of_leaf(keys[i]);
    }
    for (Level level = leaf_level + 1; level <= top; ++level) {
        const Links& links = layers.back();
        std::vector<Value> above(links.size());
        for (std::size_t i = 1; i < links.size(); ++i) {
            check_limits_at(++visited);
            const auto [nw, ne, sw, se] = links[i];
            above[i] = join(values[nw], values[ne], values[sw], values[se], level);
        }
        values = std::move(above);
        layers.pop_back();
    }

    std::vector<Value> results;
    results.reserve(roots.size());
    for (const std::uint32_t number : root_numbers) {
        results.push_back(values[number]);
    }
    return results;
}

template <class Key, class Split, class OfLeaf, class Join>
auto fold(const Key& root, Level top, const Split& split, const OfLeaf& of_leaf, const Join& join) {
    return fold_all(std::span(&root, 1), top, split, of_leaf, join).front();
}

/// The `split` of a block of four squares, each of which has `quarters_of(id)`: the four blocks of
/// the next level that start at quarter (`column`, `row`), and to its right and below.
template <class QuartersOf>
std::array<Quad, 4> split_block(const Quad& block, unsigned column, unsigned row,
                                const QuartersOf& quarters_of) {
    std::array<Quad, 4> grid{};
    for (unsigned i = 0; i < 4; ++i) {
        const Quad quarters = quarters_of(block[i]);
        for (unsigned q = 0; q < 4; ++q) {
            grid[(i & 2U) + (q / 2)][(2 * (i % 2)) + (q % 2)] = quarters[q];
        }
    }
    std::array<Quad, 4> blocks{};
    for (unsigned q = 0; q < 4; ++q) {
        const unsigned c = column + (q % 2);
        const unsigned r = row + (q / 2);
        blocks[q] = {grid[r][c], grid[r][c + 1], grid[r + 1][c], grid[r + 1][c + 1]};
    }
    return blocks;
}

/// One of the 64 rows of a block of four leaves.
inline std::uint64_t block_row(const NodeStore& store, const Quad& block, std::size_t row) {
    const std::size_t west = row < leaf_side ? 0 : 2;
    return store.leaf(block[west])[row % leaf_side] |
           (std::uint64_t{store.leaf(block[west + 1])[row % leaf_side]} << leaf_side);
}

/// The `split` of a plain tree.
inline auto quarters_in(const NodeStore& store) {
    return [&store](NodeId id, Level) { return store.quarters(id); };
}

/// The `join` that builds a tree.
inline auto joined_in(NodeStore& store) {
    return [&store](NodeId nw, NodeId ne, NodeId sw, NodeId se, Level) {
        return store.add(Quad{nw, ne, sw, se});
    };
}

} // namespace vivace::detail
