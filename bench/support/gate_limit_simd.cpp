#include "support/gate_limit.hpp"

#include <array>

#include "support/race.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "support/gate_limit_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Keeps the compiler from folding the gates away, at no cost in instructions.
HWY_INLINE void keep(Vector& vector) {
#if HWY_TARGET == HWY_SCALAR
    asm volatile("" : "+r"(vector.raw));
#elif HWY_ARCH_X86
    asm volatile("" : "+v"(vector.raw));
#else
    asm volatile("" : "+w"(vector.raw));
#endif
}

double gate_limit() {
    constexpr int chains = 12; // Enough independent ones to hide every CPU's latency.
    constexpr int gates_per_round = 8 * chains;
    constexpr int rounds = 200'000;
    const auto gates = []() HWY_ATTR {
        std::array<Vector, chains + 2> values{};
#pragma GCC unroll 14
        for (Vector& value : values) {
            value = broadcast(1);
            keep(value);
        }
        for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 96
            for (int gate = 0; gate < gates_per_round; ++gate) {
                Vector& value = values[gate % chains];
#if HWY_TARGET == HWY_AVX3
                value = xor3(value, values[chains], values[chains + 1]);
#else
                value = hn::Xor(value, values[chains]);
#endif
                keep(value);
            }
        }
    };
    const double gates_per_second = double{gates_per_round} * rounds / bench::race({gates}, 5)[0];
    return gates_per_second * 64 * lane_count / (HWY_TARGET == HWY_AVX3 ? 8 : 19);
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
double vivace::bench::measure_gate_limit() {
    using namespace detail;
    return VIVACE_DISPATCH(gate_limit)();
}
#endif
