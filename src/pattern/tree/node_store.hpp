/// The squares that quadtrees are made of, each held once.
///
/// A square of level k has a side of 2^k. Level 5 is a leaf of 32 x 32 cells; a higher one is a
/// node that names its four quarters. Equal squares get the same id, so a tree takes memory for
/// its variety and not for its size, and comparing squares is comparing ids.
///
/// Nodes fill one arena from the front and have ids 1, 2, 3...; leaves fill it from the back and
/// have ids -1, -2, -3... Id 0 is the empty square of every level, and can be read as either kind.
/// Squares made at the same time therefore lie together, and the indexes hold nothing but ids.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/system/memory.hpp"
#include "core/system/pages.hpp"

namespace vivace::detail {

using NodeId = std::int32_t;
using Level = std::uint32_t;

constexpr Level leaf_level = 5;
constexpr int leaf_side = 32;

/// A word per row from the top, bit 0 leftmost.
using Leaf = std::array<std::uint32_t, leaf_side>;

/// North-west, north-east, south-west, south-east: bit 0 of a position is x, and bit 1 is y.
using Quad = std::array<NodeId, 4>;

constexpr std::size_t most_squares = std::size_t{1} << 30U;

constexpr NodeId no_result = std::numeric_limits<NodeId>::max();

struct Node {
    Quad quarters;
    /// HashLife's memo. It means nothing to a `Pattern`.
    NodeId result;
};

/// Compares without a call or a branch, which `==` on arrays does not.
template <class Square>
bool same_square(const Square& a, const Square& b) {
    std::uint64_t difference = 0;
    for (std::size_t i = 0; i < a.size(); i += 2) {
        std::uint64_t first = 0;
        std::uint64_t second = 0;
        std::memcpy(&first, &a[i], sizeof first);
        std::memcpy(&second, &b[i], sizeof second);
        difference |= first ^ second;
    }
    return difference == 0;
}

template <class Square>
bool is_empty(const Square& square) {
    return same_square(square, Square{});
}

/// Folds 128 bits into 64 well-mixed ones.
inline std::uint64_t mix_words(std::uint64_t a, std::uint64_t b) {
    __extension__ using Wide = unsigned __int128;
    const Wide product = Wide{a ^ 0x9e3779b97f4a7c15U} * (b ^ 0xc2b2ae3d27d4eb4fU);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// Keeping the slots of new squares close together would spare cache misses, but crowds them more.
inline std::uint32_t hash_of(const Quad& quad) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), quad.data(), sizeof quad);
    const std::uint64_t sum =
        (words[0] * 0x9e3779b97f4a7c15U) + std::rotl(words[1] * 0xc2b2ae3d27d4eb4fU, 32);
    return static_cast<std::uint32_t>(((sum ^ (sum >> 32U)) * 0xd6e8feb86659fd93U) >> 32U);
}

inline std::uint32_t hash_of(const Leaf& leaf) {
    std::array<std::uint64_t, sizeof(Leaf) / sizeof(std::uint64_t)> words{};
    std::memcpy(words.data(), leaf.data(), sizeof leaf);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < words.size(); i += 2) {
        sum += mix_words(words[i] ^ (i * 0xa0761d6478bd642fU),
                         words[i + 1] ^ (i * 0xe7037ed1a0b428dbU));
    }
    return static_cast<std::uint32_t>((sum * 0xd6e8feb86659fd93U) >> 32U);
}

/// An open-addressed set of serial numbers, at most half full. The low bits of a hash pick the
/// slot. A number needs only as many bits as that, so the rest of a slot keeps the rest of the
/// hash, which spares most visits to a square that does not match.
struct SquareIndex {
    Pages slots;
    std::uint32_t mask = 0;

    SquareIndex() = default;
    explicit SquareIndex(std::size_t slot_count)
        : slots(slot_count * sizeof(std::uint32_t)),
          mask(static_cast<std::uint32_t>(slot_count - 1)) {}

    std::size_t capacity() const { return (std::size_t{mask} + 1) / 2; }

    /// The slot whose number `matches`, or else the free slot where it belongs.
    template <class Matches>
    std::uint32_t& find(std::uint32_t hash, const Matches& matches) const {
        for (std::uint32_t place = hash;; ++place) {
            std::uint32_t& slot = slots.as<std::uint32_t>()[place & mask];
            if (slot == 0 || ((slot ^ hash) <= mask && matches(slot & mask))) {
                return slot;
            }
        }
    }
    std::uint32_t entry(std::uint32_t hash, std::uint32_t number) const {
        return (hash & ~mask) | number;
    }
};

class NodeStore {
public:
    NodeStore();

    /// These find or make a square. They may move the others, though ids stay.
    /// Growth is charged to the current `Work`.
    NodeId add(const Leaf& leaf);
    NodeId add(Quad quarters);

    const Leaf& leaf(NodeId id) const { return empty_leaf()[id]; }
    Quad quarters(NodeId id) const { return nodes()[id].quarters; }

    /// Both count the empty square.
    std::uint64_t bytes() const;

private:
    /// The hash engine adds squares in batches and from several threads, and collects garbage.
    friend class SquareHeap;

    Node* nodes() const { return arena_.as<Node>(); }
    Leaf* empty_leaf() const { return arena_.as<Leaf>() + (arena_.size() / sizeof(Leaf)) - 1; }
    std::size_t arena_used() const {
        return (node_count_ * sizeof(Node)) + (leaf_count_ * sizeof(Leaf));
    }

    void make_room();
    void resize_arena(std::size_t bytes);
    /// These enter the squares numbered from `first` up to `last` in their index, which
    /// other threads may be filling too if `shared`.
    void index_nodes(std::size_t first, std::size_t last, bool shared);
    void index_leaves(std::size_t first, std::size_t last, bool shared);

    Charge charge_;
    Pages arena_;
    std::size_t node_count_ = 1;
    std::size_t leaf_count_ = 1;
    SquareIndex node_index_;
    SquareIndex leaf_index_;
};

} // namespace vivace::detail
