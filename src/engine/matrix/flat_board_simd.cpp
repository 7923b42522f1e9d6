#include "engine/matrix/flat_board.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/matrix/flat_board_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// The bits that lie `distance` after those of the vector at `words`.
HWY_INLINE Vector bits_after(const Word* words, std::int64_t distance) {
    const Word* const first = words + (distance >> 6);
    const auto offset = static_cast<int>(distance & (word_bits - 1));
    const Vector rest = hn::LoadU(WordTag(), first + 1);
    return hn::Or(hn::ShiftRightSame(hn::LoadU(WordTag(), first), offset),
                  hn::ShiftLeftSame(hn::Add(rest, rest), 63 - offset));
}

void step_flat(const Circuit& circuit, const FlatStep& step) {
    with_gates(circuit.kind, [&]<class Gates>() HWY_ATTR {
        const Gates gates(circuit);
        const FlatStep own = step;
        const std::int64_t width = own.width;
        const std::int64_t stride = static_cast<std::int64_t>(lane_count) % width;
        std::int64_t phase = 0;
        for (std::size_t i = 0; i < own.words; i += lane_count) {
            const auto column = [&](std::int64_t dx,
                                    Vector at_edge) HWY_ATTR __attribute__((always_inline)) {
                const auto cells = [&](std::int64_t dy) HWY_ATTR __attribute__((always_inline)) {
                    const Vector inside = bits_after(own.cells + i, (dy * width) + dx);
                    if (dx == 0 || !own.wraps) {
                        return hn::AndNot(at_edge, inside);
                    }
                    return select_bits(at_edge, bits_after(own.cells + i, ((dy - dx) * width) + dx),
                                       inside);
                };
                return Gates::triple(cells(-1), cells(0), cells(1));
            };
            const Word* const edge = own.first_column + phase;
            hn::StoreU(gates.next(column(-1, hn::LoadU(WordTag(), edge)), column(0, zero_vector()),
                                  column(1, bits_after(edge, 1))),
                       WordTag(), own.next + i);
            phase += phase + stride < width ? stride : stride - width;
        }
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::step_flat(const Circuit& circuit, const FlatStep& step) {
    VIVACE_DISPATCH(step_flat)(circuit, step);
}
#endif
