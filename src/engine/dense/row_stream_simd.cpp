#include "engine/dense/row_stream.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/row_stream_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/gates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

template <class Gates>
HWY_INLINE Triple row_triple(const Word* at) {
    const Vector middle = hn::LoadU(WordTag(), at);
    const Vector left = hn::ShiftRight<63>(hn::LoadU(WordTag(), at - 1));
    const Vector right = hn::ShiftLeft<63>(hn::LoadU(WordTag(), at + 1));
    return Gates::triple(hn::Or(hn::ShiftLeft<1>(middle), left), middle,
                         hn::Or(hn::ShiftRight<1>(middle), right));
}

void step_strip(const Circuit& circuit, const Word* cells, std::size_t stride, std::size_t count,
                Word* next) {
    with_gates(circuit.kind, [&]<class Gates>() HWY_ATTR {
        const Gates gates(circuit);
        const Word* const above = cells - stride;
        const Word* const own = cells;
        const Word* const below = cells + stride;
        Word* const out = next;
        for (std::size_t i = 0, end = count; i < end; i += lane_count) {
            hn::StoreU(gates.next(row_triple<Gates>(above + i), row_triple<Gates>(own + i),
                                  row_triple<Gates>(below + i)),
                       WordTag(), out + i);
        }
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::step_strip(const Circuit& circuit, const Word* cells, std::size_t stride,
                                std::size_t count, Word* next) {
    VIVACE_DISPATCH(step_strip)(circuit, cells, stride, count, next);
}
#endif
