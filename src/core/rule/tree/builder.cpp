#include "core/rule/tree/builder.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/work.hpp"

namespace vivace::detail {

std::uint32_t& DistinctLists::slot_for(List list) {
    std::uint64_t hash = 0;
    for (const std::uint32_t item : list) {
        hash = (hash + (hash >> 32U) + item + 1) * 0x9e3779b97f4a7c15U;
    }
    for (std::size_t place = hash >> 32U;; ++place) {
        std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
        if (slot == 0 || std::ranges::equal((*this)[slot - 1], list)) {
            return slot;
        }
    }
}

std::uint32_t DistinctLists::number(List list) {
    std::uint32_t& slot = slot_for(list);
    if (slot != 0) {
        return slot - 1;
    }
    charge_.cover(((items_.size() + slots_.size()) * sizeof slot) + (size() * sizeof(std::size_t)),
                  "its decision tree");
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(items_.size());
    slot = size();
    if (2 * size() > slots_.size()) {
        slots_.assign(4 * slots_.size(), 0);
        for (std::uint32_t known = 0; known < size(); ++known) {
            slot_for((*this)[known]) = known + 1;
        }
    }
    return size() - 1;
}

TreeRule build_rule_tree(int states, std::vector<CellOffset> inputs,
                         const NeighbourhoodFold& fold) {
    using Halves = std::array<std::uint32_t, 2>;
    const int depth = static_cast<int>(inputs.size());
    TreeRule tree{states, std::move(inputs), {}};
    Charge charge;
    std::uint64_t entries = 0;
    DistinctLists summaries;
    summaries.number(Halves{});
    for (int input = 0; input < depth; ++input) {
        entries += std::uint64_t{summaries.size()} * states;
        charge.cover(entries * sizeof(std::uint32_t), "its decision tree");
        std::vector<std::uint32_t>& level = tree.levels.emplace_back(summaries.size() * states);
        DistinctLists later;
        for (std::size_t node = 0; node < summaries.size(); check_limits_at(++node)) {
            const auto summary =
                std::bit_cast<std::uint64_t>(Halves{summaries[node][0], summaries[node][1]});
            for (int state = 0; state < states; ++state) {
                const std::uint64_t next = fold(input, summary, state);
                level[(node * states) + state] =
                    input == depth - 1 ? next : later.number(std::bit_cast<Halves>(next));
            }
        }
        summaries = std::move(later);
    }
    for (int input = depth - 1; input > 0; --input) {
        const DistinctLists::List level = tree.levels[input];
        DistinctLists nodes;
        std::vector<std::uint32_t> renumbered(level.size() / states);
        for (std::size_t node = 0; node < renumbered.size(); ++node) {
            renumbered[node] = nodes.number(level.subspan(node * states, states));
        }
        tree.levels[input] = std::move(nodes).joined();
        for (std::uint32_t& entry : tree.levels[input - 1]) {
            entry = renumbered[entry];
        }
    }
    return tree;
}

std::vector<CellOffset> clockwise_inputs(unsigned neighbours) {
    constexpr CellOffset ring[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                   {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    std::vector<CellOffset> inputs = {{0, 0}};
    for (const CellOffset cell : ring) {
        if ((neighbours & neighbour_bit(cell.dx, cell.dy)) != 0) {
            inputs.push_back(cell);
        }
    }
    return inputs;
}

} // namespace vivace::detail
