#include "core/rule/tree/builder.hpp"

#include <string_view>
#include <unordered_map>

#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// Keeps the first of each set of equal nodes, and gives every old node's new number.
std::vector<std::uint32_t> merge_equal_nodes(std::vector<std::uint32_t>& level,
                                             std::size_t states) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    std::vector<std::uint32_t> renumbered;
    std::vector<std::uint32_t> kept;
    for (std::size_t at = 0; at < level.size(); at += states) {
        const std::string_view bytes(reinterpret_cast<const char*>(&level[at]),
                                     states * sizeof(std::uint32_t));
        const auto [found, is_new] = numbers.try_emplace(bytes, numbers.size());
        if (is_new) {
            kept.insert(kept.end(), &level[at], &level[at] + states);
        }
        renumbered.push_back(found->second);
    }
    level = std::move(kept);
    return renumbered;
}

} // namespace

TreeRule build_rule_tree(int states, std::vector<CellOffset> inputs,
                         const NeighbourhoodFold& fold) {
    const int depth = static_cast<int>(inputs.size());
    TreeRule tree{states, std::move(inputs), {}};
    std::vector<std::uint64_t> summaries = {0};
    for (int input = 0; input < depth; ++input) {
        std::unordered_map<std::uint64_t, std::uint32_t> nodes;
        std::vector<std::uint64_t> next_summaries;
        std::vector<std::uint32_t>& level = tree.levels.emplace_back();
        level.reserve(summaries.size() * states);
        for (std::uint64_t done = 0; const std::uint64_t summary : summaries) {
            check_limits_at(++done);
            for (int state = 0; state < states; ++state) {
                const std::uint64_t next = fold(input, summary, state);
                if (input == depth - 1) {
                    level.push_back(static_cast<std::uint32_t>(next));
                    continue;
                }
                const auto [node, is_new] = nodes.try_emplace(next, nodes.size());
                if (is_new) {
                    next_summaries.push_back(next);
                }
                level.push_back(node->second);
            }
        }
        summaries = std::move(next_summaries);
    }
    for (int input = depth - 1; input > 0; --input) {
        const std::vector<std::uint32_t> renumbered = merge_equal_nodes(tree.levels[input], states);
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
        if ((neighbours & transition_bit(cell)) != 0) {
            inputs.push_back(cell);
        }
    }
    return inputs;
}

} // namespace vivace::detail
