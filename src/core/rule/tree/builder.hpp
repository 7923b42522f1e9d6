/// Makes a decision tree from any rule that can be stated as a fold over a neighbourhood.
///
/// Trying all 26^9 neighbourhoods is out of the question. But a rule seldom needs to remember the
/// cells it has read, only a summary of them, such as how many were alive. Each distinct summary at
/// a level becomes a node. A second pass, from the last level up, merges nodes that act alike.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/rule/forms.hpp"
#include "core/system/memory.hpp"

namespace vivace::detail {

/// Takes the summary so far, which starts as 0, and the state of input number `input`. Gives the
/// new summary, or after the last input the next state.
using NeighbourhoodFold = std::function<std::uint64_t(int input, std::uint64_t summary, int state)>;

/// Its memory is charged to the current `Work`.
TreeRule build_rule_tree(int states, std::vector<CellOffset> inputs, const NeighbourhoodFold& fold);

/// Holds each list once, and numbers them from 0 in the order that they come.
class DistinctLists {
public:
    using List = std::span<const std::uint32_t>;

    /// A new list moves those that are held.
    std::uint32_t number(List list);
    List operator[](std::size_t number) const {
        return List(items_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
    }
    std::size_t size() const { return starts_.size() - 1; }
    /// All of them, end to end.
    std::vector<std::uint32_t> joined() && { return std::move(items_); }

private:
    std::uint32_t& slot_for(List list);

    Charge charge_;
    std::vector<std::uint32_t> items_;
    std::vector<std::size_t> starts_{0};
    /// An open-addressed index, of numbers plus one.
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
};

/// The centre, and then those of N, NE, E, SE, S, SW, W and NW that are among `neighbours`, as
/// `compass` names them.
std::vector<CellOffset> clockwise_inputs(unsigned neighbours);

} // namespace vivace::detail
