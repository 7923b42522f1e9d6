/// A rule file's @TREE: three sizes, and then a node to a line, each after its branches.
#include <limits>

#include <fmt/core.h>

#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/system/memory.hpp"

namespace vivace::detail {
namespace {

int read_tree_size(SectionLines& lines, std::string_view key, int low, int high) {
    const std::vector<std::string_view> words = split_rule_line(lines.next().value_or(""), "=");
    if (words.size() != 2 || words[0] != key) {
        lines.fail(fmt::format("'{}=' and a number should come here", key));
    }
    return lines.number(words[1], low, high, key);
}

} // namespace

TreeRule read_tree_section(SectionLines lines) {
    const int states = read_tree_size(lines, "num_states", 2, most_states);
    const int neighbours = read_tree_size(lines, "num_neighbors", 4, 8);
    if (neighbours != 4 && neighbours != 8) {
        lines.fail("num_neighbors must be 4 or 8");
    }
    const int count = read_tree_size(lines, "num_nodes", 1, std::numeric_limits<int>::max());

    Charge charge;
    std::vector<int> levels;
    std::vector<std::uint32_t> entries;
    while (const auto line = lines.next()) {
        const std::vector<std::string_view> words = split_rule_line(*line, "");
        const int level = lines.number(words[0], 1, neighbours + 1, "a node's level");
        if (std::ssize(words) != states + 1) {
            lines.fail(fmt::format("a node takes its level and {} entries, but this has {}", states,
                                   words.size() - 1));
        }
        for (int state = 0; state < states; ++state) {
            const int entry = level == 1 ? lines.number(words[state + 1], 0, states - 1, "a state")
                                         : lines.number(words[state + 1], 0, count - 1, "a branch");
            if (level > 1 && (entry >= std::ssize(levels) || levels[entry] != level - 1)) {
                lines.fail(
                    fmt::format("branch {} is not an earlier node of level {}", entry, level - 1));
            }
            entries.push_back(entry);
        }
        levels.push_back(level);
        charge.cover((entries.capacity() * sizeof(std::uint32_t)) +
                         (levels.size() * bytes_per_tree_node(states)),
                     "its decision tree");
    }
    if (std::ssize(levels) != count) {
        lines.fail(
            fmt::format("num_nodes is {}, but the tree ends after {}", count, levels.size()));
    }
    if (levels.back() != neighbours + 1) {
        lines.fail(
            fmt::format("the last node is the root, so its level must be {}", neighbours + 1));
    }

    std::vector<CellOffset> inputs = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1},
                                      {-1, 0},  {1, 0},  {0, 1},  {0, 0}};
    inputs.erase(inputs.begin(), inputs.end() - (neighbours + 1));
    const auto follow = [&](int input, std::uint64_t node, int state) -> std::uint64_t {
        return entries[((input == 0 ? count - 1 : node) * states) + state];
    };
    return build_rule_tree(states, std::move(inputs), follow);
}

} // namespace vivace::detail
