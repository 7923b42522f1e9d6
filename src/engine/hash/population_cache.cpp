#include "engine/hash/population_cache.hpp"

#include <bit>
#include <utility>

namespace vivace::detail {

std::optional<Integer> PopulationCache::population(const Tree& tree, std::uint64_t numbering) {
    if (std::exchange(numbering_, numbering) != numbering || entries_.empty()) {
        clear();
    }
    // A tree may be too deep for recursion. The root is the last quarter of an imagined square.
    struct Unfinished {
        NodeId id = 0;
        Quad quarters{};
        std::size_t counted = 0;
        Integer total{};
    };
    std::vector<Unfinished> path = {{0, {0, 0, 0, tree.root}}};
    while (path.size() > 1 || path[0].counted < 4) {
        Unfinished& square = path.back();
        if (square.counted == 4) {
            if (!keep(square.id, square.total)) {
                clear();
                return std::nullopt;
            }
            path[path.size() - 2].total += square.total;
            path.pop_back();
        } else if (const NodeId id = square.quarters[square.counted++]; id < 0) {
            const Leaf cells =
                read_ != nullptr ? read_(tree.store->leaf(id)) : tree.store->leaf(id);
            square.total += count_set_bits(std::bit_cast<std::array<Word, leaf_side / 2>>(cells));
        } else if (id > 0) {
            if (const Entry& entry = find(id); entry.id == id) {
                square.total += entry.count;
            } else {
                path.push_back({id, tree.store->quarters(id)});
            }
        }
    }
    return path[0].total;
}

void PopulationCache::clear() {
    entries_.assign(64, {});
    used_ = 0;
    large_bytes_ = 0;
}

PopulationCache::Entry& PopulationCache::find(NodeId id) {
    for (std::size_t place = mix_words(id, 0);; ++place) {
        Entry& entry = entries_[place & (entries_.size() - 1)];
        if (entry.id == 0 || entry.id == id) {
            return entry;
        }
    }
}

bool PopulationCache::keep(NodeId id, const Integer& count) {
    constexpr std::uint64_t bytes_beside_digits = 96;
    large_bytes_ += count.fits_int64() ? 0 : bytes_beside_digits + (count.bit_width() / 8);
    const bool must_grow = 2 * ++used_ > entries_.size();
    if (large_bytes_ + ((must_grow ? 3 : 1) * entries_.size() * sizeof(Entry)) > memory_) {
        return false;
    }
    if (must_grow) {
        for (Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
            if (entry.id != 0) {
                find(entry.id) = std::move(entry);
            }
        }
    }
    find(id) = {id, count};
    return true;
}

} // namespace vivace::detail
