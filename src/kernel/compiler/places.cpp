#include "kernel/compiler/places.hpp"

#include <algorithm>
#include <numeric>

namespace vivace::detail {

Places::Places(const GateList& list, bool sides_from_middle)
    : by_turn(cells_in_triple + list.gates.size()), reach(by_turn.size(), -1) {
    // Value v is made at moment v of its step, and the result is stored at the last moment.
    const int values = static_cast<int>(by_turn.size());
    const int moments = values + 1;
    std::vector<int> life(values, 0);
    std::vector<int> uses(values, 1);
    const auto use = [&](Operand operand, int moment, int reach_of_user) {
        const int value = operand.value;
        life[value] = std::max(life[value], (operand.age * moments) + moment - value);
        reach[value] = std::max(reach[value], operand.age + reach_of_user);
        ++uses[value];
    };
    use(list.result, values, 0);
    for (int value = values - 1; value > middle_cell; --value) {
        if (reach[value] >= 0 && value >= cells_in_triple) {
            for (const Operand input : list.gates[value - cells_in_triple].inputs) {
                use(input, value, reach[value]);
            }
        } else if (reach[value] >= 0 && sides_from_middle) {
            use({middle_cell}, value, reach[value]);
        }
    }

    std::vector<int> order(values);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int value) { return life[value] * 64 / uses[value]; });
    const int circle = turns * moments;
    std::vector<std::vector<char>> taken;
    for (const int value : order) {
        for (int turn = 0; turn < turns; ++turn) {
            // Each row of `taken` goes twice round the circle, so that an arc is in one piece.
            const int start = (turn * moments) + value;
            auto place = std::ranges::find_if(taken, [&](const std::vector<char>& row) {
                return std::count(&row[start], &row[start + life[value]], 1) == 0;
            });
            if (place == taken.end()) {
                place = taken.emplace(place, 2 * circle);
            }
            for (int moment = start; moment < start + life[value]; ++moment) {
                (*place)[moment] = (*place)[(moment + circle) % (2 * circle)] = 1;
            }
            by_turn[value][turn] = static_cast<int>(place - taken.begin());
        }
    }
    count = static_cast<int>(taken.size());
}

} // namespace vivace::detail
