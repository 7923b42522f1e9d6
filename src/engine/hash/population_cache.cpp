#include "engine/hash/population_cache.hpp"

#include <bit>

namespace vivace::detail {

std::optional<std::uint64_t> PopulationCache::population(const Tree& tree,
                                                         std::uint64_t numbering) {
    constexpr Level deepest_recursion = 256;
    const auto clear = [&] {
        entries_.assign(64, {});
        used_ = 0;
    };
    if (std::exchange(numbering_, numbering) != numbering || entries_.empty()) {
        clear();
    }
    if (tree.level <= deepest_recursion) {
        if (const auto total = count(*tree.store, tree.root, tree.level)) {
            return total;
        }
        clear();
    }
    return std::nullopt;
}

std::optional<std::uint64_t> PopulationCache::count(const NodeStore& store, NodeId id,
                                                    Level level) {
    if (id == 0) {
        return 0;
    }
    if (level == leaf_level) {
        const Leaf cells = read_ != nullptr ? read_(store.leaf(id)) : store.leaf(id);
        return count_set_bits(std::bit_cast<std::array<Word, leaf_side / 2>>(cells));
    }
    if (const Entry& entry = find(id); entry.id == id) {
        return entry.count;
    }
    std::uint64_t total = 0;
    for (const NodeId quarter : store.quarters(id)) {
        const std::optional<std::uint64_t> part = count(store, quarter, level - 1);
        if (!part || __builtin_add_overflow(total, *part, &total)) {
            return std::nullopt;
        }
    }
    if (!make_room()) {
        return std::nullopt;
    }
    find(id) = {id, total};
    ++used_;
    return total;
}

PopulationCache::Entry& PopulationCache::find(NodeId id) {
    for (std::size_t place = mix_words(id, 0);; ++place) {
        Entry& entry = entries_[place & (entries_.size() - 1)];
        if (entry.id == 0 || entry.id == id) {
            return entry;
        }
    }
}

bool PopulationCache::make_room() {
    if (2 * used_ < entries_.size()) {
        return true;
    }
    if (2 * entries_.size() > most_entries_) {
        return false;
    }
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
        if (entry.id != 0) {
            find(entry.id) = entry;
        }
    }
    return true;
}

} // namespace vivace::detail
