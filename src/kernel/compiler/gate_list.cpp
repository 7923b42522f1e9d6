#include "kernel/compiler/gate_list.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace vivace::detail {
namespace {

/// `user` with `inner`, which gives `value`, built into it; nothing if that takes four inputs.
std::optional<Gate> absorb(const Gate& user, int value, const Gate& inner) {
    Gate merged;
    const auto take = [&](Operand operand) {
        const std::size_t place = std::ranges::find(merged.inputs, operand) - merged.inputs.begin();
        if (place == merged.inputs.size()) {
            merged.inputs.push_back(operand);
        }
        return table_of_input(place % 3);
    };
    merged.table = user.table_over([&](Operand outer) -> unsigned {
        return outer.value != value ? take(outer) : inner.table_over([&](Operand operand) {
            return take({operand.value, operand.age + outer.age});
        });
    });
    return merged.inputs.size() <= 3 ? std::optional(merged) : std::nullopt;
}

/// Does without gate `index`, if all that use it can absorb it.
bool dissolve(GateList& list, int index) {
    const int value = cells_in_triple + index;
    if (list.result.value == value) {
        return false;
    }
    std::vector<std::pair<Gate*, Gate>> changes;
    for (Gate& user : list.gates) {
        if (std::ranges::count(user.inputs, value, &Operand::value) != 0) {
            std::optional<Gate> merged = absorb(user, value, list.gates[index]);
            if (!merged) {
                return false;
            }
            changes.emplace_back(&user, std::move(*merged));
        }
    }
    for (auto& [user, merged] : changes) {
        *user = std::move(merged);
    }
    list.gates.erase(list.gates.begin() + index);
    for (Gate& gate : list.gates) {
        for (Operand& input : gate.inputs) {
            input.value -= input.value > value ? 1 : 0;
        }
    }
    list.result.value -= list.result.value > value ? 1 : 0;
    return true;
}

} // namespace

GateList with_three_inputs(GateList list) {
    for (std::size_t before = 0; std::exchange(before, list.gates.size()) != list.gates.size();) {
        for (int index = 0; std::cmp_less(index, list.gates.size());) {
            index += dissolve(list, index) ? 0 : 1;
        }
    }
    return list;
}

} // namespace vivace::detail
