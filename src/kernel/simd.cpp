#include "kernel/simd.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <string>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "kernel/targets.hpp"

namespace vivace::detail {
namespace {

Simd simd_from_environment() {
    const std::vector<Simd> supported = supported_simd();
    const char* const wanted = std::getenv("VIVACE_SIMD");
    if (wanted == nullptr || *wanted == '\0') {
        return supported.front();
    }
    std::string choices;
    for (const Simd simd : supported) {
        if (simd_name(simd) == wanted) {
            return simd;
        }
        choices.append(choices.empty() ? "" : ", ").append(simd_name(simd));
    }
    throw Error("VIVACE_SIMD: this machine has no instruction set '" + printable(wanted) +
                "'; unset it, or use one of " + choices);
}

std::atomic<Simd>& chosen_simd() {
    static std::atomic<Simd> simd = simd_from_environment();
    return simd;
}

} // namespace

std::string_view simd_name(Simd simd) {
    constexpr std::array names = {"scalar", "wasm", "neon", "sse4", "avx2", "avx512", "avx512-amd"};
    return names.at(static_cast<std::size_t>(simd));
}

std::vector<Simd> supported_simd() {
    std::vector<Simd> supported;
#if HWY_TARGETS & HWY_AVX2
    __builtin_cpu_init(); // In case a static initialiser calls this.
    const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("fma");
    if (avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        supported = {Simd::avx512, Simd::avx512_amd};
        if (__builtin_cpu_is("amd")) {
            std::ranges::reverse(supported);
        }
    }
    if (avx2) {
        supported.push_back(Simd::avx2);
    }
    if (sse4) {
        supported.push_back(Simd::sse4);
    }
#elif HWY_TARGETS & HWY_NEON
    supported.push_back(Simd::neon);
#endif
    supported.push_back((HWY_TARGETS & HWY_WASM) != 0 ? Simd::wasm : Simd::scalar);
    return supported;
}

Simd active_simd() {
    return chosen_simd().load(std::memory_order_relaxed);
}

void force_simd(Simd simd) {
    chosen_simd() = simd;
}

} // namespace vivace::detail
