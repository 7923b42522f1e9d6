/// A rule file's @TREE: three sizes, and then a node to a line, each after its branches.
#include <limits>

#include <fmt/core.h>

#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/system/memory.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

struct TreeSizes {
    int states = 0;
    int neighbours = 0;
    int nodes = 0;
};

/// Takes the lines that give them, in any order.
TreeSizes take_tree_sizes(SectionLines& lines) {
    TreeSizes sizes;
    SectionLines ahead = lines;
    for (; const auto line = ahead.next(); lines = ahead) {
        const std::vector<std::string_view> words = split_rule_line(*line, "=");
        const std::string key = words.size() > 1 ? scan::lower_case(words[0]) : "";
        if (key == "num_states") {
            sizes.states = ahead.number(words[1], 2, most_states, key);
        } else if (key == "num_neighbors") {
            sizes.neighbours = ahead.number(words[1], 4, 8, key);
            if (sizes.neighbours % 4 != 0) {
                ahead.fail("num_neighbors must be 4 or 8");
            }
        } else if (key == "num_nodes") {
            sizes.nodes = ahead.number(words[1], 1, std::numeric_limits<int>::max(), key);
        } else {
            break;
        }
    }
    if (sizes.states == 0 || sizes.neighbours == 0 || sizes.nodes == 0) {
        ahead.fail(fmt::format("'{}=' and a number should come here",
                               sizes.states == 0       ? "num_states"
                               : sizes.neighbours == 0 ? "num_neighbors"
                                                       : "num_nodes"));
    }
    return sizes;
}

} // namespace

TreeRule read_tree_section(SectionLines lines) {
    const TreeSizes sizes = take_tree_sizes(lines);
    const int states = sizes.states;
    const int neighbours = sizes.neighbours;
    const int count = sizes.nodes;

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
        charge.cover((entries.size() + levels.size()) * sizeof(int), "its decision tree");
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
