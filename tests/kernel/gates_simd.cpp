#include "kernel/apply_gates.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "kernel/gates_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

GateOutput apply_gates(const Circuit& circuit, const std::array<CellBits, 12>& cells) {
    GateOutput output{.lanes = lane_count};
    for (std::size_t word = 0; word < output.next.size(); word += lane_count) {
        with_gates(circuit.kind, [&]<class Gates>() HWY_ATTR {
            const auto triple = [&](std::size_t first) HWY_ATTR {
                return Gates::triple(hn::LoadU(WordTag(), &cells[first][word]),
                                     hn::LoadU(WordTag(), &cells[first + 1][word]),
                                     hn::LoadU(WordTag(), &cells[first + 2][word]));
            };
            hn::StoreU(Gates(circuit).next(triple(0), triple(3), triple(6)), WordTag(),
                       &output.next[word]);
            std::array<Vector, 2> two{};
            next_two(Gates(circuit), triple(0), triple(3), triple(6), triple(9), two[0], two[1]);
            hn::StoreU(two[0], WordTag(), &output.two[0][word]);
            hn::StoreU(two[1], WordTag(), &output.two[1][word]);
        });
    }
    return output;
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

GateOutput apply_gates(const Circuit& circuit, const std::array<CellBits, 12>& cells) {
    return VIVACE_DISPATCH(apply_gates)(circuit, cells);
}

} // namespace vivace::detail
#endif
